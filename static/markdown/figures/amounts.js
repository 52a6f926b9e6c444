// Fraction bars and circles, the number line and the bar chart.

import { angleOf, LINE_HEIGHT, pathOf, series, textWidth, toward, WIDTH, wrapped } from "./drawing.js";
import { asFraction, ensure, formatted, label, list, multiples, niceStep, number, range, scale } from "./values.js";

const count = (length) => [...Array(length).keys()];

// More shaded than parts gives several wholes. Every whole has the same size, so they can be compared.
export function fraction(drawing, spec) {
  const items = list(spec.items, 12).map((item) => {
    const [parts, shaded] = [number(item.parts), number(item.shaded ?? 0)];
    ensure(Number.isInteger(parts) && Number.isInteger(shaded) && parts >= 1 && parts <= 100);
    ensure(shaded >= 0 && shaded <= parts * 6);
    return { parts, shaded, wholes: Math.ceil(shaded / parts) || 1, name: label(item.label) };
  });
  (spec.shape === "circle" ? fractionCircles : fractionBars)(drawing, items);
  return items.map(({ parts, shaded, name }) => `${name && `${name}: `}${shaded}/${parts}`);
}

const shade = (isShaded, index) => (isShaded ? `part shaded ${series(index)}` : "part");

function fractionBars(drawing, items) {
  const widest = Math.max(...items.map(({ name }) => textWidth(name)));
  const margin = widest > 60 || !widest ? 0 : widest + 14; // a long label goes above its bar
  const [width, height] = [WIDTH - margin, items.length > 4 ? 32 : 40];
  let y = 0;
  items.forEach(({ parts, shaded, wholes, name }, index) => {
    if (margin) drawing.numeral([widest / 2, y + (wholes * (height + 5) - 5) / 2], name);
    else if (name) {
      for (const line of wrapped(name, WIDTH)) drawing.text([0, (y += LINE_HEIGHT) - 11], line, "", "start");
      y += 2;
    }
    for (const whole of count(wholes)) {
      for (const part of count(parts)) {
        drawing.box([margin + (part * width) / parts, y], width / parts, height, shade(whole * parts + part < shaded, index));
      }
      y += height + 5;
    }
    y += 9;
  });
}

function fractionCircles(drawing, items) {
  const total = items.reduce((sum, { wholes }) => sum + wholes, 0);
  const widest = Math.max(...items.map(({ wholes }) => wholes), Math.min(total, total === 4 ? 4 : 3));
  const cell = Math.min(140, (WIDTH + 12) / widest);
  const radius = cell / 2 - 7;
  let [column, y] = [0, 0];
  items.forEach(({ parts, shaded, wholes, name }, index) => {
    if (column + wholes > widest) [column, y] = [0, drawing.bounds[3] + radius + 14];
    for (const whole of count(wholes)) {
      const centre = [(column + whole) * cell, y];
      const edge = (part) => toward(centre, (part / parts - 0.25) * 2 * Math.PI, radius);
      drawing.include(centre, radius);
      for (const part of count(parts)) {
        const className = shade(whole * parts + part < shaded, index);
        const d = pathOf("M", centre, "L", edge(part), "A", radius, radius, "0 0 1", edge(part + 1), "Z");
        if (parts === 1) drawing.circle(centre, radius, className);
        else drawing.add("path", className, { d });
      }
    }
    wrapped(name, wholes * cell - 8).forEach((line, at) =>
      drawing.numeral([(column + (wholes - 1) / 2) * cell, y + radius + 22 + at * LINE_HEIGHT], line),
    );
    column += wholes;
  });
}

export function numberLine(drawing, spec) {
  const [min, max] = range([spec.min, spec.max]);
  const step = spec.step === undefined ? niceStep(max - min, 10) : number(spec.step);
  ensure(step > 0);
  const toScreen = scale([min, max], [18, WIDTH - 18]);
  const x = (value) => {
    ensure(number(value) >= min - step * 1e-9 && number(value) <= max + step * 1e-9);
    return toScreen(number(value));
  };
  drawing.line([[0, 0], [WIDTH, 0]], "axis");
  drawing.arrowhead([WIDTH, 0], 0);
  drawing.arrowhead([0, 0], Math.PI);
  drawTicks(drawing, spec, multiples(step, 0, max - min).map((offset) => min + offset), x);

  const points = list(spec.points, 30);
  const isEnd = (end) => end !== undefined && end !== null && !/inf|∞/i.test(end);
  const intervals = list(spec.intervals, 6).map(({ from, to }) => {
    const ends = [isEnd(from) ? x(from) : 0, isEnd(to) ? x(to) : WIDTH];
    drawing.line([[Math.max(ends[0], 6), 0], [Math.min(ends[1], WIDTH - 6), 0]], "interval series-0");
    if (!isEnd(from)) drawing.arrowhead([-2, 0], Math.PI, "bold series-0");
    if (!isEnd(to)) drawing.arrowhead([WIDTH + 2, 0], 0, "bold series-0");
    return `${isEnd(from) ? from : "−∞"} … ${isEnd(to) ? to : "∞"}`;
  });
  const jumps = list(spec.jumps, 24).map((jump) => {
    const [from, to] = [[x(jump.from), -7], [x(jump.to), -7]];
    const rise = Math.min(44, 9 + Math.abs(to[0] - from[0]) * 0.2) + (to[0] < from[0] ? 10 : 0);
    const middle = (from[0] + to[0]) / 2;
    const className = series(to[0] < from[0] ? 2 : 1);
    drawing.add("path", `stroke ${className}`, { d: pathOf("M", from, "Q", middle, -7 - 2 * rise, to) });
    drawing.include([middle, -7 - rise]);
    drawing.arrowhead(to, angleOf([middle, -7 - 2 * rise], to), className);
    drawing.label([middle, -4 - rise], label(jump.label), -Math.PI / 2, className, [0, 1, -1]);
    return `${jump.from} → ${jump.to} ${label(jump.label)}`.trim();
  });
  const marks = points.map((point) => {
    drawing.circle([x(point.at), 0], 5, `dot series-0${point.open ? " open" : ""}`);
    const [below, name] = [jumps.length > 0, label(point.label)]; // the jumps have the space above
    const place = [x(point.at), below ? (String(spec.step).includes("/") ? 42 : 28) : -4];
    drawing.label(place, name, (below ? 1 : -1) * (Math.PI / 2), "series-0", [0, 1, -1]);
    return `${name && `${name}: `}${point.open ? "○" : "●"} ${point.at}`;
  });
  return [`${spec.min} … ${spec.max}`, ...intervals, ...jumps, ...marks];
}

function drawTicks(drawing, { step }, values, x) {
  const [, pi, denominator = pi && 1] = String(step).match(/^\d*\*?(pi|π)?(?:\/(\d+))?$/) ?? [];
  const unit = pi ? Math.PI : 1;
  const isExact = denominator && values.every((value) => Math.abs(Math.sin((value / unit) * denominator * Math.PI)) < 1e-6);
  const names = values.map((value) => (isExact ? asFraction(value / unit, Number(denominator), pi && "π") : formatted(value)));
  const room = Math.max(...names.flatMap((name) => name.split("/")).map(textWidth)) + 7;
  const spacing = values.length > 1 ? x(values[1]) - x(values[0]) : WIDTH;
  const choices = isExact ? count(200).filter((n) => denominator % n === 0 || n % denominator === 0) : [1, 2, 5, 10, 20, 50, 100];
  const every = choices.find((n) => n * spacing >= room) ?? 200;
  const zero = Math.max(0, names.indexOf("0"));
  values.forEach((value, at) => {
    const isNamed = (at - zero) % every === 0;
    drawing.line([[x(value), isNamed ? -6 : -3.5], [x(value), isNamed ? 6 : 3.5]], "axis");
    if (isNamed) drawing.numeral([x(value), names[at].includes("/") ? 26 : 20], names[at]);
  });
}

// Columns while their labels fit under them, else rows. The axis always starts at zero.
export function bars(drawing, spec) {
  const unit = label(spec.unit);
  const items = list(spec.items, 24).map((item) => ({ name: label(item.label), value: number(item.value) }));
  const values = items.map(({ value }) => value);
  const extent = [Math.min(0, ...values), Math.max(0, ...values) || (values.some(Boolean) ? 0 : 1)];
  const band = Math.min(80, WIDTH / items.length);
  const words = items.flatMap(({ name, value }) => [...name.split(" "), formatted(value)]);
  drawing.text([0, -30], unit, "quiet", "start");
  if (words.every((word) => textWidth(word) < band - 3)) {
    const y = scale(extent, [160, 0]);
    items.forEach(({ name, value }, at) => {
      const middle = (at + 0.5) * band;
      drawing.box([middle - band * 0.33, Math.min(y(0), y(value))], band * 0.66, Math.abs(y(value) - y(0)), "bar series-0", 2);
      drawing.text([middle, y(value) + (value < 0 ? 11 : -11)], formatted(value));
      const top = extent[0] < 0 ? 192 : 174;
      wrapped(name, band - 3).forEach((line, row) => drawing.text([middle, top + row * LINE_HEIGHT], line, "quiet"));
    });
    drawing.line([[0, y(0)], [band * items.length, y(0)]], "axis");
  } else barRows(drawing, items, extent);
  return items.map(({ name, value }) => `${name}: ${formatted(value)} ${unit}`.trim());
}

function barRows(drawing, items, extent) {
  const names = items.map(({ name }) => wrapped(name, 115));
  const left = Math.max(...names.flat().map(textWidth)) + 10;
  const room = Math.max(...items.map(({ value }) => textWidth(formatted(value)))) + 6;
  const x = scale(extent, [left, Math.max(left + 100, WIDTH - room)]);
  let y = -18;
  items.forEach(({ value }, at) => {
    const height = Math.max(28, names[at].length * LINE_HEIGHT + 6);
    const middle = y + height / 2;
    drawing.lines([left - 8, middle], names[at], "quiet", "end");
    drawing.box([Math.min(x(0), x(value)), middle - 10], Math.abs(x(value) - x(0)), 20, "bar series-0", 2);
    drawing.text([Math.max(x(0), x(value)) + 6, middle], formatted(value), "", "start");
    y += height;
  });
  drawing.line([[x(0), -18], [x(0), y]], "axis");
}
