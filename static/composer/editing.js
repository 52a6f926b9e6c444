// Edits to a textarea that keep the browser's undo history.

import { scan } from "../markdown/scan.js";

const INDENT = "    ";
// A shape takes the selection, or the term before the caret. The caret goes to its first empty pair.
const SHAPES = {
  fraction: (term) => `\\frac{${term}}{}`,
  power: (term) => `${term || "{}"}^{}`,
  index: (term) => `${term || "{}"}_{}`,
  root: (term) => `\\sqrt{${term}}`,
};

export function replace(field, text, start = field.selectionStart, end = field.selectionEnd) {
  field.focus();
  field.setSelectionRange(start, end);
  if (text && document.execCommand("insertText", false, text)) return;
  field.setRangeText(text, start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

const moveCaret = (field, position) => field.setSelectionRange(position, position);
const lineStart = ({ value, selectionStart }) => value.slice(0, selectionStart).lastIndexOf("\n") + 1;

function pieceAtCaret({ value, selectionStart: caret }) {
  for (const piece of scan(value)) {
    const isUnclosed = piece.kind === "fence" && piece.end === value.length && !/\n\s*(```|~~~)\s*$/.test(value);
    if (piece.start < caret && (caret < piece.end || isUnclosed)) return piece;
  }
  return null;
}

// In a fence, between backticks, or on an indented line.
export function isInCode(field) {
  const line = field.value.slice(lineStart(field));
  return ["fence", "code"].includes(pieceAtCaret(field)?.kind) || /^(?: {2}|\t)/.test(line);
}

export const hasFormula = (text) => [...scan(text)].some(({ kind }) => ["inline", "display"].includes(kind));

export function insertShape(field, name) {
  const { value, selectionStart, selectionEnd: end } = field;
  const inFormula = ["inline", "display"].includes(pieceAtCaret(field)?.kind);
  const takesTerm = selectionStart === end && name !== "root";
  const before = takesTerm ? value.slice(0, end).match(/(?:\([^()$\n]*\)|\d+(?:[.,]\d+)?\p{L}?|(?<![\p{L}\\])\p{L})$/u) : null;
  const start = selectionStart - (before?.[0].length ?? 0);
  const tex = SHAPES[name](value.slice(start, end));
  // Two formulas side by side would make "$$".
  const text = inFormula ? tex : `${value[start - 1] === "$" ? " " : ""}$${tex}$${value[end] === "$" ? " " : ""}`;
  replace(field, text, start, end);
  if (text.includes("{}")) moveCaret(field, start + text.indexOf("{}") + 1);
}

// To the next pair of braces, past this one, or out of the formula.
export function nextPlace(field) {
  const piece = pieceAtCaret(field);
  const ahead = piece ? field.value.slice(field.selectionEnd, piece.end) : "";
  const step = ahead.match(/^[^}]*\}(?:[_^]?\{|\$+$)?/)?.[0] ?? ahead;
  field.focus();
  moveCaret(field, field.selectionEnd + step.length);
}

export function toggleCode(field) {
  const { value, selectionStart: start, selectionEnd: end } = field;
  const piece = pieceAtCaret(field);
  if (piece?.kind === "fence") {
    const isClosed = /\n\s*(```|~~~)\s*$/.test(value.slice(piece.start, piece.end));
    return replace(field, isClosed ? "\n" : "\n```\n", piece.end, piece.end);
  }
  const opening = `${start > lineStart(field) ? "\n" : ""}\`\`\`\n${value.slice(start, end)}`;
  replace(field, `${opening}\n\`\`\`${/^[^\n]/.test(value.slice(end)) ? "\n" : ""}`);
  moveCaret(field, start + opening.length);
}

export function indent(field, outwards = false) {
  const { value, selectionStart, selectionEnd: end } = field;
  const start = lineStart(field);
  const lines = value.slice(start, end);
  const changed = outwards ? lines.replace(/^(?: {1,4}|\t)/gm, "") : lines.replace(/^/gm, INDENT);
  if (changed === lines) return;
  replace(field, changed, start, end);
  if (selectionStart < end) field.setSelectionRange(start, start + changed.length);
}

export function newIndentedLine(field) {
  replace(field, `\n${field.value.slice(lineStart(field), field.selectionStart).match(/^[ \t]*/)[0]}`);
}
