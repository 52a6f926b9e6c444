// Finds code and formulas before Markdown is parsed, so that a "|", "-" or "*" inside one is never
// taken for markup. apps/study/guide/formulas.py has the same rules for the PDF.

const MAX_FORMULA_LENGTH = 4000;
const OPENING = new RegExp(
  [
    /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?<fence>`{3,}(?=[^`\n]*$)|~{3,})(?<info>.*)$/,
    /(?<ticks>`+)/,
    /\\begin\{(?<environment>[a-zA-Z]+\*?)\}/,
    /(?<command>\\(?:ce|pu|boxed)\{)/,
    /(?<delimiter>\$\$?|\\[([])/,
    /\\[^\n]|\]\([^\s()]{1,2000}\)|https?:\/\/[!-~]+/, // an escape or an address opens nothing
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gm",
);
const CLOSING = { $: "$", $$: "$$", "\\(": "\\)", "\\[": "\\]" };
const NEW_BLOCK = /\n[ \t]*(?:\n|[-*+>#|]+ |\d+[.)] |```|~~~)/;
const NEW_PARAGRAPH = /\n[ \t]*(?:\n|```|~~~)/;
const NEW_FENCE = /\n[ \t]*(?:```|~~~)/;

// Yields {kind, start, end, content}, where kind is fence, code, inline or display. With
// `unfinished`, a formula that may yet be closed ends the scan, as kind "open".
export function* scan(text, unfinished = false) {
  const opening = new RegExp(OPENING);
  for (let match; (match = opening.exec(text)); ) {
    const { fence, ticks, environment, command, delimiter } = match.groups;
    let piece;
    if (fence) piece = fenced(text, match);
    else if (ticks) piece = code(text, match);
    else if (environment || command || delimiter) piece = formula(text, match);
    if (!piece || (piece.kind === "open" && !unfinished)) continue;
    yield { start: match.index, ...piece };
    opening.lastIndex = piece.end;
  }
}

function fenced(text, { 0: line, index, groups: { fence, info } }) {
  const closing = new RegExp(`\\n[ \\t>]*${fence}${fence[0]}*[ \\t]*$`, "gm");
  const from = (closing.lastIndex = index + line.length);
  const match = closing.exec(text);
  const content = text.slice(from + 1, match?.index);
  return { kind: "fence", end: match ? closing.lastIndex : text.length, content, info: info.trim() };
}

function code(text, { 0: ticks, index }) {
  const closing = new RegExp(`([^\\n]{0,2000}?[^\`\\n])${ticks}(?!\`)`, "y");
  closing.lastIndex = index + ticks.length;
  const content = closing.exec(text)?.[1];
  return content && { kind: "code", end: closing.lastIndex, content: content.replace(/^ (.+) $/, "$1") };
}

function formula(text, { 0: opener, index, groups: { environment, command, delimiter } }) {
  const from = index + opener.length;
  const ahead = text.slice(from, from + MAX_FORMULA_LENGTH);
  const before = text.slice(Math.max(0, index - 40), index);
  const display = Boolean(environment) || opener === "$$" || opener === "\\[";
  const startsLine = /(?:^|\n)[ \t>]*$/.test(before);
  const boundary = !display ? NEW_BLOCK : startsLine ? NEW_FENCE : NEW_PARAGRAPH;
  const closer = environment ? `\\end{${environment}}` : command ? "}" : CLOSING[delimiter];
  const length = closerAt(ahead, closer, delimiter ? null : command ? "{" : opener);
  const inside = length < 0 ? ahead : ahead.slice(0, length);
  if (boundary.test(inside)) return null;
  if (length < 0) {
    const mayClose = ahead.length < (opener === "$" ? 200 : MAX_FORMULA_LENGTH);
    const isProse = opener === "$" && hasProse(ahead);
    return mayClose && !isProse ? { kind: "open", end: text.length } : null;
  }
  const end = from + length + closer.length;
  if (!inside.trim() || (opener === "$" && !isFormula(inside, before, text.slice(end, end + 1)))) return null;
  let content = delimiter ? inside : text.slice(index, end);
  if (/(?:^|\n) *>[^\n]*$/.test(before)) content = content.replace(/\n[ \t]*>[ >]*/g, "\n"); // in a quotation
  return { kind: display ? "display" : "inline", end, content };
}

// Skips escapes, and pairs that `nested` opens.
function closerAt(text, closer, nested) {
  if (!text.includes(closer)) return -1;
  for (let at = 0, depth = 0; at < text.length; at++) {
    if (text.startsWith(closer, at) && depth-- === 0) return at;
    if (nested && text.startsWith(nested, at)) depth++;
    if (text[at] === "\\") at++;
  }
  return -1;
}

function hasProse(tex) {
  const bare = tex.replace(/\\[a-zA-Z]+(?:\{[^{}]*\}?)?/g, "#");
  return /\p{L}{2}[,.;:]? +\p{L}{2}|[\u3000-\u9fff]/u.test(bare);
}

// A dollar sign is also money and a variable in a shell. What is inside and around a pair decides.
function isFormula(inside, before, next) {
  const tex = inside.trim();
  const [spaceFirst, spaceLast] = [/^\s/.test(inside), /\s$/.test(inside)];
  const opensAnother = /[\w{(]/.test(next);
  if (inside.includes("`") || (spaceLast && opensAnother)) return false;
  if (/\\[a-zA-Z%,;{]|^[_^]|[_^]\{/.test(tex)) return true;
  if (/^[),;:?!"']|^\.(?!\d)|[("]$|\n/.test(tex) || /\d/.test(next)) return false;
  if (opensAnother && /[-+*/=:,.;_]$|[a-zA-Z]{3}/.test(tex)) return false;
  const hasOperator = /[-+*/=<>^_(|×÷·≤≥≠]/.test(tex);
  const afterAmount = /\d ?$/.test(before);
  if (afterAmount && (/^[-+*/=|–]/.test(tex) || hasProse(tex))) return false;
  if (!spaceFirst && !spaceLast) return !(/^\d/.test(tex) && !hasOperator && /\s\p{L}+\s/u.test(tex));
  if (hasProse(tex) || /^\|[^|]*$|^[^|]*\|$/.test(tex)) return false; // or the edge of a table's cell
  if (/^[\d.,]+ *(?:[-+*/=]|\p{L}{2,}.*)$/u.test(tex)) return false; // "$5 + $", "$5 each ("
  return hasOperator || (spaceFirst && spaceLast && !afterAmount && !/\s|\p{L}{3}/u.test(tex));
}
