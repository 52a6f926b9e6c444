// The requests of a turn. The twin of apps/sessions/prompting.py and context.py.

import { cut, lengthOf, shipped } from "./shipped.js";
import { placesOf } from "./steps.js";

const { prompts, limits, calls } = shipped;
const SPEAKERS = { user: "learner", assistant: "tutor" };
const WITHOUT_CELL = ["move_care", "move_close", "last_step"];
const APP_TAG = /<(?=\s*\/?\s*(app_note|passages|now)\b)/gi;
const PICTURE_GONE = "(A picture was attached here. It is no longer shown.)";

// `mistakes` are the project's, newest first. `messages` are oldest first.
export function lessonOf(project, session, mistakes, messages, withPictures = true) {
  const { task } = session;
  const context = {
    topic: project.topic,
    goal: project.goal,
    current_problem: project.current_problem,
    language_being_learned: project.learning_language,
    target_date: project.target_date,
    earlier_cycles: session.summaries.slice(-shipped.max_cycles),
    difficulty: session.difficulty === "same" ? "" : session.difficulty,
    known_mistakes: [...new Set(mistakes)].slice(0, limits.known_mistakes),
    syllabus: placesOf(session, project).map(({ subtopic }, at) => `${at + 1}. ${subtopic}`),
    subtopic: session.subtopic || project.topic,
  };
  const recent = messages.slice(-limits.pictures_within_messages).filter(({ picture }) => picture && withPictures);
  const history = messages.map((message) => {
    const { role, content, picture } = message;
    if (recent.slice(-limits.pictures_sent).includes(message)) return { role, content, images: [picture] };
    return { role, content: picture ? `${content}\n${PICTURE_GONE}`.trimStart() : content, images: [] };
  });
  const help = { hints_given: task.hints, misses: task.misses, mistakes_noted: session.task_mistakes };
  const open_task = task.text ? { text: task.text, ...help } : null;
  return { method: session.method, step: session.cycle_step, lang: session.lang, context, history, open_task };
}

// What is empty is left out of a prompt.
const known = (fields, isWanted = () => true) =>
  Object.fromEntries(Object.entries(fields).filter(([name, value]) => value && value.length !== 0 && isWanted(name)));
const isStable = (name) => shipped.context_fields.stable.includes(name);

// The system prompt is the same on every turn, so that the providers' prompt caches hit. All that
// changes is in a note after the history.
export function replyCall(lesson, instruction, check) {
  const values = { ...valuesOf(lesson), context: quoted("learner", known(lesson.context, isStable)) };
  const system = ["rules", "figures", "context"].map((part) => fill(prompts[`sessions.${part}`], values)).join("\n\n");
  const now = { ...known(lesson.context, (name) => !isStable(name)), check: check && known(check) };
  const parts = [...(WITHOUT_CELL.includes(instruction) ? [] : ["step"]), instruction];
  const texts = parts.map((part) => fill(prompts[`sessions.${part}`], valuesOf(lesson)));
  const note = `<app_note>\n${[quoted("now", now), ...texts].join("\n\n")}\n</app_note>`;
  const messages = bounded(lesson.history).map((each) => ({ ...each, content: each.content.replace(APP_TAG, "&lt;") }));
  if (messages.at(-1)?.role === "user") messages.at(-1).content += `\n\n${note}`;
  else messages.push(said("user", note));
  return { ...calls.reply, system, messages };
}

export function evaluatorCall(lesson) {
  const { context, history, open_task } = lesson;
  const about = known(context, (name) => shipped.context_fields.evaluator.includes(name));
  const recent = history.slice(-limits.evaluator_messages);
  const data = quoted("exchange", { mode: "lesson", ...about, open_task, ...exchange(recent, open_task?.text) });
  return structuredCall("evaluator", lesson, said("user", data, recent.flatMap(({ images }) => images)));
}

export function evaluatorAgain(first, answer, problem) {
  const request = fill(prompts["sessions.evaluator_again"], { problem: quoted("problem", problem) });
  return { ...first, messages: [...first.messages, said("assistant", answer.trim() || "{}"), said("user", request)] };
}

export function transitionCall(lesson) {
  const recent = lesson.history.slice(-limits.transition_messages);
  return structuredCall("transition", lesson, said("user", quoted("lesson", { ...known(lesson.context), ...exchange(recent) })));
}

const said = (role, content, images = []) => ({ role, content, images });

function structuredCall(name, lesson, message) {
  return { ...calls[name], system: fill(prompts[`sessions.${name}`], valuesOf(lesson)), messages: [message] };
}

function bounded(history) {
  const kept = [];
  let room = limits.history_characters;
  for (const message of history.slice(-limits.history_messages).reverse()) {
    room -= lengthOf(message.content);
    if (room < 0 && kept.length) break;
    kept.unshift(message);
  }
  return kept;
}

const valuesOf = ({ method, step, lang }) => ({
  language: shipped.language_names[lang],
  step,
  cell: shipped.cells[method][step][lang],
});

function exchange(history, task) {
  const picture = ({ images }) => images.length > 0 && { with_picture: true };
  const earlier = history.slice(0, -1).map((message) => {
    const isTask = message.role === "assistant" && message.content === task;
    const text = isTask ? "(open_task)" : cut(message.content, limits.earlier_message_characters);
    return { from: SPEAKERS[message.role], text, ...picture(message) };
  });
  return { earlier, learner_message: history.at(-1).content, ...picture(history.at(-1)) };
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
