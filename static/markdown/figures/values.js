// Reading a figure's fields. Anything that could not be drawn truthfully throws.

import { compile } from "./expression.js";

const MAX_LABEL_LENGTH = 120;
const TEX = { pi: "π", alpha: "α", beta: "β", gamma: "γ", theta: "θ", times: "×", cdot: "·", sqrt: "√", circ: "°" };

export function ensure(condition) {
  if (!condition) throw new RangeError("The figure is not valid.");
}

export function number(value) {
  const read = typeof value === "string" ? compile(value)(NaN) : value;
  ensure(Number.isFinite(read) && Math.abs(read) <= 1e15);
  return read;
}

export function list(value, max) {
  ensure(Array.isArray(value ?? []) && (value ?? []).length <= max);
  return value ?? [];
}

export function pair(value) {
  ensure(value.length === 2);
  return value.map(number);
}

export function range(value) {
  const [low, high] = pair(value);
  ensure(high - low > Math.max(1e-12, Math.abs(high) * 1e-9));
  return [low, high];
}

// Labels are plain text, but a model that writes maths all day slips in a little TeX.
export function label(value) {
  const text = String(value ?? "");
  ensure(text.length <= MAX_LABEL_LENGTH && typeof (value ?? "") !== "object");
  return text
    .replace(/^\$(.+)\$$/, "$1")
    .replace(/\\[dt]?frac\{(\w+)\}\{(\w+)\}/g, "$1/$2")
    .replace(/\^?\\([a-z]+)/g, (all, name) => (Object.hasOwn(TEX, name) ? TEX[name] : all))
    .replace(/\^(\d)(?![\d.])/g, (_, digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit])
    .trim();
}

export function formatted(value) {
  const rounded = Number(value.toPrecision(12)) || 0;
  const options = { maximumSignificantDigits: 12, useGrouping: Math.abs(rounded) >= 10_000 };
  return rounded.toLocaleString(document.documentElement.lang || "en", options).replace("-", "−");
}

// A multiple of 1/denominator as "3/4", or of π as "3π/2".
export function asFraction(value, denominator, unit = "") {
  const greatestDivisor = (a, b) => (b ? greatestDivisor(b, a % b) : a);
  const count = Math.round(Math.abs(value) * denominator);
  const divisor = unit || count % denominator === 0 ? greatestDivisor(count, denominator) : 1;
  const [top, bottom] = [count / divisor, denominator / divisor];
  if (!top) return "0";
  return `${value < 0 ? "−" : ""}${top === 1 && unit ? "" : top}${unit}${bottom > 1 ? `/${bottom}` : ""}`;
}

// 1, 2 or 5 times a power of ten, giving at most `count` steps.
export function niceStep(span, count) {
  const magnitude = 10 ** Math.floor(Math.log10(span / count));
  return magnitude * [1, 2, 5, 10].find((factor) => span / (magnitude * factor) <= count + 1e-9);
}

export function multiples(step, low, high) {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  ensure(length <= 201);
  return Array.from({ length }, (_, at) => (first + at) * step);
}

export const scale = ([low, high], [from, to]) => (value) => from + ((value - low) / (high - low)) * (to - from);
