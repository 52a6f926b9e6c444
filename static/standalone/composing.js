// The three requests of a turn. The twin of apps/sessions/composing.py and context.py.

import { following, LAST_STEP } from "./steps.js";
import { cut, lengthOf, shipped } from "./shipped.js";

const { prompts, limits, calls } = shipped;
const SPEAKERS = { user: "learner", assistant: "tutor" };

// `mistakes` are the project's, newest first. `history` is oldest first.
export function lessonOf(project, session, mistakes, history) {
  const context = {
    topic: project.topic,
    goal: project.goal,
    current_problem: project.current_problem,
    language_being_learned: project.learning_language,
    target_date: project.target_date,
    earlier_cycles: session.summaries,
    subtopic: session.subtopic,
    difficulty: session.difficulty === "same" ? "" : session.difficulty,
    known_mistakes: [...new Set(mistakes)].slice(0, limits.known_mistakes),
  };
  const known = Object.fromEntries(Object.entries(context).filter(([, value]) => value?.length));
  return { method: session.method, step: session.cycle_step, lang: session.lang, known, history };
}

export function systemPrompt(lesson) {
  const step = lesson.step === LAST_STEP ? "sessions.last_step" : "sessions.step";
  const values = { ...valuesOf(lesson), context: quoted("learner", lesson.known) };
  return ["sessions.rules", "sessions.context", step].map((part) => fill(prompts[part], values)).join("\n\n");
}

export function replyCall(lesson, opening) {
  const cue = opening ? [{ role: "user", content: prompts["sessions.open"] }] : [];
  return { ...calls.reply, system: systemPrompt(lesson), messages: [...bounded(lesson.history), ...cue] };
}

export function evaluatorCall(lesson) {
  const { topic, subtopic } = lesson.known;
  const data = quoted("exchange", {
    topic,
    subtopic,
    ...exchange(lesson.history, limits.evaluator_messages),
  });
  return sideCall("evaluator", lesson, data);
}

export function transitionCall(lesson) {
  const data = quoted("lesson", { ...lesson.known, ...exchange(lesson.history, limits.transition_messages) });
  return sideCall("transition", lesson, data);
}

function sideCall(name, lesson, content) {
  const system = fill(prompts[`sessions.${name}`], valuesOf(lesson));
  return { ...calls[name], system, messages: [{ role: "user", content }] };
}

function bounded(history) {
  const kept = [];
  let room = limits.history_characters;
  for (const { role, content } of history.slice(-limits.history_messages).reverse()) {
    room -= lengthOf(content);
    if (room < 0 && kept.length) break;
    kept.unshift({ role, content });
  }
  return kept;
}

function valuesOf({ method, step, lang }) {
  const cells = shipped.cells[method];
  return {
    language: shipped.language_names[lang],
    step,
    cell: cells[step][lang],
    next_cell: cells[following(step)][lang],
  };
}

function exchange(history, count) {
  const earlier = history.slice(-count, -1).map(({ role, content }) => ({
    from: SPEAKERS[role],
    text: cut(content, limits.earlier_message_characters),
  }));
  return { earlier, learner_message: history.at(-1).content };
}

// One pass, so that a value is never read as a template.
function fill(text, values) {
  return text.replace(/\{\{(\w+)\}\}/g, (whole, name) =>
    Object.hasOwn(values, name) ? values[name] : whole,
  );
}

function quoted(tag, data) {
  return `<${tag}>\n${JSON.stringify(data).replaceAll("<", "\\u003c")}\n</${tag}>`;
}
