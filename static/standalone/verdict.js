// What the evaluator and the transition said, read tolerantly.
// The twin of apps/sessions/verdict.py and transition.py.

import { cut, shipped } from "./shipped.js";

const TRUTHS = new Map([
  ...["true", "yes", "sí", "si", "ja", "1"].map((word) => [word, true]),
  ...["false", "no", "nein", "0"].map((word) => [word, false]),
]);
const NOTHING = ["", "null", "none", "n/a"];
const BARE_FIELD = /^[\s*"'-]*(\w+)[*"']*\s*[:=][\s*]*(.*)$/gm;
const DECIDING_FIELD = /\b(advance|confidence|suggested_step)[*"']* ?[:=][\s*"']*(\d*[.,]\d+|[\wí]+)/gi;
const LOOSE_FIELD =
  /\b(\w{1,40})["'“”]?\s*:\s*(?:"((?:[^"\\]|\\.)*)|'((?:[^'\\]|\\.)*)|“?([^\s,"”{}[\]]*))/gs;
const STRING_OR_BRACE = /"(?:[^"\\]|\\.)*"|[{}]/gs;
const MAX_STARTS = 20;

// Null if the text holds no verdict.
export function readVerdict(text) {
  const found = [...objectsIn(text)].map(verdictOf).filter(Boolean);
  // One of several may be the learner's own, quoted back, so the most cautious counts.
  return found.find((verdict) => !verdict.advance) ?? found[0] ?? verdictOf(bareFields(text));
}

export function readTransition(text) {
  const found = [...objectsIn(text)].find((object) => truth(object.cycle_complete) !== undefined);
  if (!found) return null;
  const difficulty = words(found.difficulty_adjustment).toLowerCase();
  return {
    cycle_complete: truth(found.cycle_complete),
    summary: words(found.summary, 600),
    next_topic: words(found.next_topic, shipped.limits.title_characters),
    next_topic_rationale: words(found.next_topic_rationale),
    difficulty_adjustment: ["easier", "harder"].includes(difficulty) ? difficulty : "same",
    continue_recommended: truth(found.continue_recommended) !== false,
  };
}

export const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

function verdictOf(found) {
  const fields = Object.fromEntries(
    Object.entries(found).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const advance = truth(fields.advance);
  if (advance === undefined)
    return Object.values(found).filter(isObject).map(verdictOf).find(Boolean) ?? null;
  const step = number(fields.suggested_step);
  return {
    advance,
    confidence: share(number(fields.confidence)),
    reason: words(fields.reason),
    suggested_step: step in shipped.cells[shipped.first_method] ? step : null,
    mistake: words(fields.mistake),
  };
}

// With no braces: a field a line, or those that decide the step anywhere. Any no stands.
function bareFields(text) {
  const unwrapped = (value) =>
    value
      .trimEnd()
      .replace(/,+$/, "")
      .replace(/^["']+|["']+$/g, "");
  const found = (field) =>
    [...text.slice(0, 4000).matchAll(field)].map(([, name, value]) => [name.toLowerCase(), unwrapped(value)]);
  const deciding = found(DECIDING_FIELD);
  const noes = deciding.filter(([name, value]) => name === "advance" && truth(value) === false);
  return Object.fromEntries([...found(BARE_FIELD), ...deciding, ...noes]);
}

function* objectsIn(answer) {
  const text = answer.trimStart().startsWith("<think>") ? answer.split("</think>").at(-1) : answer;
  for (let tries = 0, start = text.indexOf("{"); start >= 0 && tries < MAX_STARTS; tries++) {
    const source = upToClosingBrace(text.slice(start));
    const whole = parsed(source);
    yield* whole ? [whole] : mended(source);
    start = text.indexOf("{", start + (whole ? source.length : 1));
  }
}

function upToClosingBrace(text) {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACE)) {
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) return text.slice(0, index + 1);
  }
  return text;
}

function parsed(source) {
  try {
    return JSON.parse(source);
  } catch {
    return null;
  }
}

// Both answers are flat, so their fields can be picked out of any broken JSON. A name that
// comes twice may be quoted from the learner, so there is a reading for each of the two.
function mended(source) {
  const fields = [...source.matchAll(LOOSE_FIELD)].map(([, name, double, single, bare]) => {
    const text = double ?? single ?? bare;
    return [name, parsed(`"${text}"`) ?? text];
  });
  return [Object.fromEntries(fields.toReversed()), Object.fromEntries(fields)];
}

const plain = (value) => (typeof value === "object" ? "" : String(value).trim());
const truth = (value) => TRUTHS.get(plain(value).toLowerCase());

function words(value, longest = 300) {
  const text = typeof value === "string" ? value.trim().replace(/\s+/g, " ") : "";
  return NOTHING.includes(text.toLowerCase()) ? "" : cut(text, longest);
}

function number(value) {
  const found = Number(plain(value).replace(/%+$/, "").replaceAll(",", "."));
  return Number.isFinite(found) ? found : 0;
}

// 85 means 85%. What is no share at all gives no confidence.
const share = (value) => (value < 0 || value > 100 ? 0 : value > 1 ? value / 100 : value);
