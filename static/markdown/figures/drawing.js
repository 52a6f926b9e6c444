// An SVG drawing in screen units. It grows to hold what is drawn, and finds free places for labels.

export const WIDTH = 330; // what a phone has room for
export const LINE_HEIGHT = 17;
const FRACTION = /^([−-]?)(\d*π?)\/(\d+)$/;
const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text) {
  ruler.font = '15px "Source Sans", system-ui, sans-serif';
  return ruler.measureText(text).width;
}

export function wrapped(text, width) {
  const lines = [];
  for (const paragraph of text.split("\n")) {
    paragraph.split(" ").forEach((word, at) => {
      if (at && textWidth(`${lines.at(-1)} ${word}`) <= width) lines[lines.length - 1] += ` ${word}`;
      else lines.push(word);
    });
  }
  return lines;
}

const rounded = (value) => (typeof value === "number" ? Math.round(value * 100) / 100 : value);
export const pathOf = (...parts) => parts.flat(2).map(rounded).join(" ");
export const toward = ([x, y], angle, distance) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
export const angleOf = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);
export const between = (from, to, share = 0.5) => from.map((value, axis) => value + (to[axis] - value) * share);
export const series = (index) => `series-${index % 4}`;
const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

export class Drawing {
  svg = svgElement("svg");
  bounds = [Infinity, Infinity, -Infinity, -Infinity];
  #taken = []; // points that a label should not cover

  add(tag, className, attributes, parent = this.svg) {
    const node = parent.appendChild(svgElement(tag));
    for (const [name, value] of Object.entries({ class: className, ...attributes })) node.setAttribute(name, rounded(value));
    return node;
  }

  include([x, y], halfWidth = 0, halfHeight = halfWidth) {
    const [left, top, right, bottom] = this.bounds;
    this.bounds = [
      Math.min(left, x - halfWidth),
      Math.min(top, y - halfHeight),
      Math.max(right, x + halfWidth),
      Math.max(bottom, y + halfHeight),
    ];
  }

  occupy(points) {
    points.slice(1).forEach((to, at) => {
      const steps = Math.min(120, Math.ceil(Math.hypot(to[0] - points[at][0], to[1] - points[at][1]) / 4));
      for (let step = 0; step <= steps; step++) this.#taken.push(between(points[at], to, step / (steps || 1)));
    });
  }

  line(points, className, closed = false) {
    for (const point of points) this.include(point);
    return this.add("path", className, { d: pathOf("M", points, closed ? "Z" : []) });
  }

  box([x, y], width, height, className, rx = 0) {
    this.include([x + width / 2, y + height / 2], width / 2, height / 2);
    return this.add("rect", className, { x, y, width, height, rx });
  }

  circle([cx, cy], r, className) {
    this.include([cx, cy], r);
    return this.add("circle", className, { cx, cy, r });
  }

  arrowhead(tip, angle, className = "") {
    this.line([toward(tip, angle + 2.72, 8), tip, toward(tip, angle - 2.72, 8)], `head ${className}`, true);
  }

  // Centred on the point, unless `anchor` is start or end.
  text([x, y], text, className = "", anchor = "middle") {
    if (!text) return;
    const half = textWidth(text) / 2;
    const centre = x + { start: half, middle: 0, end: -half }[anchor];
    this.include([centre, y], half, 9);
    for (const row of [-6, 0, 6]) this.occupy([[centre - half, y + row], [centre + half, y + row]]);
    this.add("text", className, { x, y: y + 5, "text-anchor": anchor }).textContent = text;
  }

  lines([x, y], lines, className, anchor) {
    lines.forEach((line, at) => this.text([x, y + (at - (lines.length - 1) / 2) * LINE_HEIGHT], line, className, anchor));
  }

  // As text, but "3/4" is stacked.
  numeral([x, y], text, className = "") {
    const [, sign, top, bottom] = text.match(FRACTION) ?? [];
    if (!top) return this.text([x, y], text, className);
    const half = Math.max(textWidth(top), textWidth(bottom)) / 2 + 1;
    this.lines([x, y], [top, bottom], className);
    this.line([[x - half, y], [x + half, y]], `vinculum ${className}`);
    this.text([x - half - 2, y - 1], sign && "−", className, "end");
  }

  // Beside the point: in the direction `angle` if that is free, else in the nearest that is.
  label(point, text, angle = -Math.PI / 4, className = "", turns = [0, 1, -1, 2, -2, 3, -3, 4]) {
    if (!text) return;
    const [halfWidth, halfHeight] = [textWidth(text) / 2 + 1, 7.5];
    const places = turns.map((turn) => {
      const direction = angle + (turn * Math.PI) / 4;
      const [dx, dy] = [Math.cos(direction), Math.sin(direction)];
      const [x, y] = toward(point, direction, 6 + Math.abs(dx) * halfWidth + Math.abs(dy) * halfHeight);
      const covered = this.#taken.filter((each) => Math.abs(each[0] - x) < halfWidth && Math.abs(each[1] - y) < halfHeight);
      return { at: [x, y], cost: covered.length };
    });
    this.text(places.reduce((best, place) => (place.cost < best.cost ? place : best)).at, text, `halo ${className}`);
  }

  finished(description) {
    const [left, top, right, bottom] = this.bounds;
    const [width, height] = [right - left + 8, bottom - top + 8];
    if (!Number.isFinite(width + height)) throw new RangeError("The figure is empty.");
    this.svg.setAttribute("viewBox", pathOf(left - 4, top - 4, width, height));
    this.svg.setAttribute("role", "img");
    this.svg.setAttribute("aria-label", description);
    this.svg.style.setProperty("--width", `${Math.ceil(width)}px`);
    return this.svg;
  }
}
