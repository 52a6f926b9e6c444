// Plane geometry, to scale. A right angle gets its square only if the coordinates make it one.

import { angleOf, between, pathOf, series, textWidth, toward, WIDTH } from "./drawing.js";
import { ensure, label, list, number, pair } from "./values.js";

const TURN = 2 * Math.PI;

export function geometry(drawing, spec) {
  const points = new Map(list(Object.entries(spec.points ?? {}), 40).map(([name, at]) => [name, pair(at)]));
  const find = (point) => pair(Array.isArray(point) ? point : points.get(point));
  const polygons = list(spec.polygons, 20).map((corners) => list(corners, 40).map(find));
  const circles = list(spec.circles, 12).map((circle) => ({ centre: find(circle.center), radius: number(circle.radius) }));
  const segments = list(spec.segments, 60).map((each) => ({ ...each, ends: [each.from, each.to].map(find) }));
  const angles = list(spec.angles, 20);
  const { unit, toScreen, centre } = fit([
    ...points.values(),
    ...polygons.flat(),
    ...segments.flatMap(({ ends }) => ends),
    ...circles.flatMap(({ centre: [x, y], radius }) => [[x - radius, y - radius], [x + radius, y + radius]]),
  ]);

  polygons.forEach((polygon, index) => {
    const corners = polygon.map(toScreen);
    drawing.line(corners, `shape ${series(index)}`, true);
    drawing.occupy([...corners, corners[0]]);
  });
  for (const circle of circles) {
    ensure(circle.radius > 0);
    const [middle, radius] = [toScreen(circle.centre), circle.radius * unit];
    drawing.circle(middle, radius, "edge");
    drawing.occupy(Array.from({ length: 49 }, (_, at) => toward(middle, (at * TURN) / 48, radius)));
  }
  for (const { ends, dashed, arrow } of segments) {
    const [from, to] = ends.map(toScreen);
    drawing.line([from, to], dashed ? "edge dashed" : "edge");
    drawing.occupy([from, to]);
    if (arrow) drawing.arrowhead(to, angleOf(from, to), "bold");
  }
  for (const angle of angles) drawAngle(drawing, list(angle.at, 3).map(find).map(toScreen), label(angle.label));
  for (const segment of segments) {
    const [from, to] = segment.ends.map(toScreen);
    const [middle, normal] = [between(from, to), angleOf(from, to) + TURN / 4];
    const outwards = Math.cos(normal - angleOf(centre, middle)) >= 0 ? normal : normal + Math.PI;
    drawing.label(middle, label(segment.label), outwards, "series-0", [0, 4]);
  }
  const tips = segments.filter(({ arrow }) => arrow).map(({ to }) => to);
  for (const [name, at] of points) {
    if (!tips.includes(name)) drawing.circle(toScreen(at), 2.5, "dot");
    drawing.label(toScreen(at), label(name), angleOf(centre, toScreen(at)), "name");
  }
  return [
    ...[...points].map(([name, at]) => `${name} (${at.join(" | ")})`),
    ...list(spec.polygons, 20).map((corners) => corners.join("")),
    ...segments.map((each) => `${each.from}${each.to} ${label(each.label)}`.trim()),
    ...angles.map((each) => `∠${each.at.join("")} ${label(each.label)}`.trim()),
  ];
}

function fit(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.max(...ys)];
  const unit = Math.min((WIDTH - 70) / (Math.max(...xs) - left), 220 / (top - Math.min(...ys)));
  ensure(points.length && Number.isFinite(unit));
  const toScreen = ([x, y]) => [(x - left) * unit, (top - y) * unit];
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  return { unit, toScreen, centre: toScreen([mean(xs), mean(ys)]) };
}

function drawAngle(drawing, [first, vertex, last], name) {
  let [from, to] = [angleOf(vertex, first), angleOf(vertex, last)];
  if ((to - from + TURN) % TURN > Math.PI) [from, to] = [to, from];
  const size = (to - from + TURN) % TURN;
  const isRight = Math.abs(size - TURN / 4) < 0.002;
  const radius = isRight ? 13 : size < 0.6 ? 32 : 22;
  const corner = isRight ? ["L", toward(vertex, from + size / 2, radius * Math.SQRT2), "L"] : ["A", radius, radius, "0 0 1"];
  const d = pathOf("M", vertex, "L", toward(vertex, from, radius), ...corner, toward(vertex, to, radius), "Z");
  drawing.add("path", "angle series-1", { d });
  const reach = Math.abs(Math.cos(from + size / 2)) * (textWidth(name) / 2) + Math.abs(Math.sin(from + size / 2)) * 7;
  const distance = Math.max((isRight ? 18 : radius) + 5 + reach, Math.min(75, 10 / Math.sin(size / 2)));
  drawing.text(toward(vertex, from + size / 2, distance), name, "series-1");
}
