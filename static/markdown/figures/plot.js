// Graphs of functions, with points and lines, on a grid.

import { LINE_HEIGHT, pathOf, series, textWidth, WIDTH, wrapped } from "./drawing.js";
import { compile } from "./expression.js";
import { asFraction, ensure, formatted, label, list, multiples, niceStep, pair, range, scale } from "./values.js";

const SAMPLES = 400;
const PLOT_WIDTH = WIDTH - 30;
const clamp = (value, [low, high]) => Math.min(high, Math.max(low, value));
const samples = ([from, to]) => Array.from({ length: SAMPLES + 1 }, (_, at) => from + ((to - from) * at) / SAMPLES);

export function plot(drawing, spec) {
  const xs = range(spec.x);
  const within = (part) => (part ? range(part).map((end) => clamp(end, xs)) : xs);
  const curves = list(spec.functions, 6).map((each) => ({
    ...each,
    at: compile(String(each.f)),
    domain: within(each.domain),
    name: label(each.label),
  }));
  const points = list(spec.points, 60).map((each) => ({ ...each, at: pair(each.at), name: label(each.label) }));
  const lines = list(spec.lines, 20).map((each) => ({ ...each, through: list(each.through, 100).map(pair) }));
  const given = [...points.map(({ at }) => at), ...lines.flatMap(({ through }) => through)];
  const ys = spec.y ? range(spec.y) : fittedRange(curves, given);
  const ratio = (ys[1] - ys[0]) / (xs[1] - xs[0]);
  const height = PLOT_WIDTH * (ratio >= 0.45 && ratio <= 1.25 ? ratio : 0.75); // equal units if they fit
  const [x, y] = [scale(xs, [0, PLOT_WIDTH]), scale(ys, [height, 0])];
  const toScreen = (point) => [clamp(x(point[0]), [-1e6, 1e6]), clamp(y(point[1]), [-1e6, 1e6])];

  drawAxes(drawing, spec, { xs, ys, x, y, height });
  const area = drawing.add("svg", "", { width: PLOT_WIDTH, height }); // which clips what is in it
  const trace = (path, className) => {
    drawing.add("path", className, { d: pathOf("M", path.map(toScreen)) }, area);
    drawing.occupy(path.map(toScreen));
  };
  curves.forEach((curve, index) => {
    for (const run of curve.shade ? runs(curve.at, within(curve.shade), ys) : []) {
      trace([[run[0][0], 0], ...run, [run.at(-1)[0], 0]], `area ${series(index)}`);
    }
    for (const run of runs(curve.at, curve.domain, ys)) trace(run, `curve ${series(index)}`);
  });
  for (const { through, dashed } of lines) trace(through, dashed ? "edge dashed" : `curve ${series(curves.length)}`);
  const isVisible = ({ at }) => clamp(at[0], xs) === at[0] && clamp(at[1], ys) === at[1];
  for (const { at, open } of points.filter(isVisible)) drawing.circle(toScreen(at), 4, open ? "dot open" : "dot");
  for (const { at, name } of points.filter(isVisible)) drawing.label(toScreen(at), name);
  drawLegend(drawing, curves);
  return [
    `x: ${spec.x.join(" … ")}`,
    ...curves.map(({ f, name }) => name || f),
    ...points.map(({ at, name }) => `${name} (${at.map(formatted).join(" | ")})`.trim()),
  ];
}

// All of a curve, unless it has a pole: then most of it.
function fittedRange(curves, points) {
  const ends = curves.flatMap(({ at, domain }) => {
    const values = samples(domain).map(at).filter(Number.isFinite).sort((a, b) => a - b);
    const [low, high] = [0.06, 0.94].map((share) => values[Math.floor(values.length * share)]);
    const hasPole = values.at(-1) - values[0] > 4 * (high - low) && runs(at, domain, [low, high]).length > 1;
    return !values.length ? [] : hasPole && high > low ? [low, high] : [values[0], values.at(-1)];
  });
  ends.push(...points.map((point) => point[1]));
  ensure(ends.length);
  let [low, high] = [Math.min(...ends), Math.max(...ends)];
  if (low <= 2 * (high - low) || low === high) low = Math.min(low, 0);
  if (-high <= 2 * (high - low) || low === high) high = Math.max(high, 0);
  const margin = (high - low) * 0.08 || 1;
  return range([low === 0 && high ? 0 : low - margin, high + margin]);
}

// The curve's unbroken stretches. A pole or a jump is never joined up.
function runs(f, domain, [low, high]) {
  const found = [[]];
  const pixel = (high - low) / 300;
  let previous;
  for (const x of samples(domain)) {
    const point = [x, f(x)];
    const isSteep = previous && !(Math.abs(point[1] - previous[1]) < 2 * pixel);
    if (isSteep && [previous, point].some(isDefined)) {
      const [before, after] = narrowed(f, previous, point);
      if (!(Math.abs(after[1] - before[1]) < pixel)) {
        found.at(-1).push(before);
        found.push([after]);
      }
    }
    found.at(-1).push(point);
    previous = point;
  }
  return found.map((run) => run.filter(isDefined)).filter((run) => run.length > 1 && run.at(-1)[0] - run[0][0] > 1e-9 * (domain[1] - domain[0]));
}

const isDefined = (point) => Number.isFinite(point[1]);

// Bisects toward the larger change, or toward the edge of where the function is defined.
function narrowed(f, left, right) {
  const change = (a, b) => (isDefined(a) !== isDefined(b) ? Infinity : Math.abs(a[1] - b[1]) || 0);
  for (let round = 0; round < 30; round++) {
    const x = (left[0] + right[0]) / 2;
    const middle = [x, f(x)];
    if (change(left, middle) > change(middle, right)) right = middle;
    else left = middle;
  }
  return [left, right];
}

function drawAxes(drawing, spec, { xs, ys, x, y, height }) {
  const [left, base] = [x(clamp(0, xs)), y(clamp(0, ys))];
  const span = xs[1] - xs[0];
  const inPi = /pi|π/.test(spec.x.join()) && span > 1 && span < 40;
  const widest = Math.max(...multiples(niceStep(span, 10), ...xs).map((value) => textWidth(formatted(value))));
  const xStep = inPi
    ? Math.PI * [0.25, 0.5, 1, 2].find((part) => span / (part * Math.PI) <= 7)
    : niceStep(span, Math.min(12, PLOT_WIDTH / (widest + 8)));
  const xTicks = multiples(xStep, ...xs);
  const yTicks = multiples(niceStep(ys[1] - ys[0], height / 24), ...ys);
  for (const value of xTicks) drawing.line([[x(value), 0], [x(value), height]], "gridline");
  for (const value of yTicks) drawing.line([[0, y(value)], [PLOT_WIDTH, y(value)]], "gridline");
  for (const axis of [[[0, base], [PLOT_WIDTH + 10, base]], [[left, height], [left, -10]]]) {
    drawing.line(axis, "axis");
    drawing.occupy(axis);
  }
  drawing.arrowhead([PLOT_WIDTH + 12, base], 0);
  drawing.arrowhead([left, -12], -Math.PI / 2);
  for (const value of xTicks.filter((tick) => x(tick) !== left || base === height)) {
    drawing.text([x(value), base + 11], inPi ? asFraction(value / Math.PI, 4, "π") : formatted(value), "tick");
  }
  for (const value of yTicks.filter((tick) => y(tick) !== base || left === 0)) {
    drawing.text([left - 5, y(value)], formatted(value), "tick", "end");
  }
  const [xName, yName] = [label(spec.x_label ?? "x"), label(spec.y_label ?? "y")];
  if (xName.length <= 2) drawing.text([PLOT_WIDTH + 8, base - 13], xName, "quiet");
  else drawing.text([PLOT_WIDTH + 12, Math.max(height + 12, base + 30)], xName, "quiet", "end");
  drawing.text([left + (left > PLOT_WIDTH / 2 ? -9 : 9), -13], yName, "quiet", left > PLOT_WIDTH / 2 ? "end" : "start");
}

function drawLegend(drawing, curves) {
  let [left, top] = [0, drawing.bounds[3] + 14];
  curves.forEach(({ name }, index) => {
    if (!name) return;
    if (left && left + textWidth(name) + 24 > PLOT_WIDTH) [left, top] = [0, drawing.bounds[3] + 11];
    drawing.line([[left, top], [left + 18, top]], `curve ${series(index)}`);
    wrapped(name, PLOT_WIDTH - 24).forEach((line, row) =>
      drawing.text([left + 24, top + row * LINE_HEIGHT], line, series(index), "start"),
    );
    left += textWidth(name) + 42;
  });
}
