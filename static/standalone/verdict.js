// What the evaluator and the transition said, read tolerantly.
// The twin of apps/sessions/verdict.py and transition.py.

import { cut, shipped } from "./shipped.js";

const TRUTHS = new Map([
  ...["true", "yes", "sí", "si", "ja", "1"].map((word) => [word, true]),
  ...["false", "no", "nein", "0"].map((word) => [word, false]),
]);
const NOTHING = ["", "null", "none", "n/a"];
const BARE_FIELD = /^[\s*"'-]*(\w+)[*"']*\s*[:=][\s*]*(.*)$/gm;
const DECIDING_FIELD = /\b(advance|confidence|suggested_step|outcome|concern)[*"']* ?[:=][\s*"']*(\d*[.,]\d+|[\wí]+)/gi;
const LOOSE_FIELD =
  /\b(\w{1,40})["'“”]?\s*:\s*(?:"((?:[^"\\]|\\.|"(?! ?(?:[,:"}\]\n]|$)))*)|'((?:[^'\\]|\\.)*)|“?([^\s,"”{}[\]]*))/gs;
const STRING_OR_BRACE = /"(?:[^"\\]|\\.)*"|[{}]/gs;
const MAX_STARTS = 20;

const FIELDS = shipped.calls.evaluator.schema.properties;
const SAID_NO = /(?<!\\)"advance"\s*:\s*"?false/i;

// What stands in for a verdict where there is none, and what a button's verdict starts from.
export const NO_CLAIM = Object.freeze({
  outcome: "none",
  advance: false,
  confidence: 0,
  suggested_step: null,
  aided: false,
  wish: "none",
  concern: "none",
  wanted: "",
  expected: "",
  reason: "",
  mistakes: [],
});

// Moving on from a wrong first attempt does not.
export const acceptsTheAnswer = ({ outcome, advance }) => outcome === "right" || (advance && outcome === "partly");
export const comparable = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'").trim().replace(/\s+/g, " ");

// Null if the text holds no verdict.
export function readVerdict(text) {
  const found = [...objectsIn(text)].map(verdictOf).filter(Boolean);
  if (!found.length) return verdictOf(bareFields(text));
  // One of several may be the learner's own, quoted back, so the most cautious counts.
  const boldness = ({ advance, outcome }) => 2 * advance + (outcome === "right");
  const concern = found.find((each) => each.concern !== "none")?.concern ?? "none";
  const verdict = { ...found.toSorted((a, b) => boldness(a) - boldness(b))[0], concern };
  // Quoted back without escapes, it also hides the real one from any JSON reader.
  const isContradicted = verdict.advance && SAID_NO.test(text.split("</think>").at(-1));
  return isContradicted ? { ...verdict, advance: false, outcome: "none" } : verdict;
}

export function readTransition(text) {
  const found = [...objectsIn(text)].find((object) => truth(object.cycle_complete) !== undefined);
  if (!found) return null;
  const difficulty = cleanText(found.difficulty_adjustment).toLowerCase();
  return {
    cycle_complete: truth(found.cycle_complete),
    summary: cleanText(found.summary, 600),
    next_topic: cleanText(found.next_topic, shipped.limits.title_characters),
    next_topic_rationale: cleanText(found.next_topic_rationale),
    difficulty_adjustment: ["easier", "harder"].includes(difficulty) ? difficulty : "same",
    continue_recommended: truth(found.continue_recommended) !== false,
    title: cleanText(found.title, shipped.limits.title_characters),
  };
}

export const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

function verdictOf(found) {
  const fields = Object.fromEntries(Object.entries(found).map(([name, value]) => [name.toLowerCase(), value]));
  const choice = (name) => FIELDS[name].enum.find((each) => each === plain(fields[name]).toLowerCase().replace(/[ -]/g, "_"));
  const advance = truth(fields.advance);
  if (advance === undefined && !choice("outcome")) {
    return Object.values(found).filter(isObject).map(verdictOf).find(Boolean) ?? null; // {"verdict": {…}}
  }
  const [mistakes, step] = [mistakesOf(fields), number(fields.suggested_step)];
  return {
    outcome: choice("outcome") ?? ("outcome" in fields && !advance ? "none" : advance === mistakes.length > 0 ? "partly" : advance ? "right" : "wrong"),
    advance: Boolean(advance),
    confidence: normalized(number(fields.confidence)),
    suggested_step: step in shipped.cells[shipped.first_method] ? step : null,
    aided: truth(fields.aided) !== false,
    wish: choice("wish") ?? "none",
    concern: choice("concern") ?? "none",
    wanted: cleanText(fields.wanted, 200),
    expected: cleanText(fields.expected),
    reason: cleanText(fields.reason),
    mistakes,
  };
}

// An edited prompt may still ask for a single one.
function mistakesOf({ mistakes, mistake, review_question, correction }) {
  const given = Array.isArray(mistakes) ? mistakes : [mistakes || { what: mistake, question: review_question, correction }];
  const read = given
    .map((each) => (isObject(each) ? each : { what: each }))
    .map((one) => ({ what: cleanText(one.what), question: cleanText(one.question, 600), correction: cleanText(one.correction) }));
  const distinct = new Map(read.filter(({ what }) => what).map((one) => [JSON.stringify(one), one]));
  return [...distinct.values()].slice(0, shipped.limits.mistakes_per_verdict);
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

// The fields that decide are flat, so they can be picked out of any broken JSON. A name that
// comes twice may be quoted from the learner, so there is a reading for each of the two, and if
// they disagree on advancing, the text shows nothing.
function mended(source) {
  const fields = [...source.matchAll(LOOSE_FIELD)].map(([, name, double, single, bare]) => {
    const text = double ?? single ?? bare;
    return [name, parsed(`"${text}"`) ?? text];
  });
  const [first, last] = [Object.fromEntries(fields.toReversed()), Object.fromEntries(fields)];
  const answers = [...source.matchAll(DECIDING_FIELD)].filter(([, name]) => name.toLowerCase() === "advance");
  const isContradicted = new Set(answers.map(([, , value]) => truth(value))).size > 1;
  return isContradicted ? [{ ...last, advance: false, outcome: "none" }] : [first, last];
}

const plain = (value) => (typeof value === "object" ? "" : String(value).trim());
const truth = (value) => TRUTHS.get(plain(value).toLowerCase());

function cleanText(value, longest = 300) {
  const text = ["string", "number"].includes(typeof value) ? String(value).trim().replace(/\s+/g, " ") : "";
  return NOTHING.includes(text.toLowerCase()) ? "" : cut(text, longest);
}

function number(value) {
  const found = Number(plain(value).replace(/%+$/, "").replaceAll(",", "."));
  return Number.isFinite(found) ? found : 0;
}

// To 0–1, reading 85 as 85%. Anything out of range is 0.
const normalized = (value) => (value < 0 || value > 100 ? 0 : value > 1 ? value / 100 : value);
