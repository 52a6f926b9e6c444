// Where a session stands, and how a turn moves it.
// The twin of apps/sessions/outcome.py, cycles.py, record.py and switching.py.

import { LAST_STEP, NO_TASK } from "./decision.js";
import { shipped } from "./shipped.js";
import { comparable } from "./verdict.js";

export const hasCyclesLeft = (session) => session.cycle_count - session.free_cycles < shipped.max_cycles;

// A session of format 1 lacks these.
export const withDefaults = (session) => ({
  task: NO_TASK,
  task_mistakes: [],
  unchecked_steps: [],
  free_cycles: 0,
  left: [],
  ...session,
  offer_end: session.offer_end ?? session.summaries.length >= session.cycle_count,
});

// The subtopics that were left unfinished, then the present one, each with the step to resume at.
// A challenge's step is not earned yet.
export function placesOf(session, project) {
  const { task, cycle_step, unchecked_steps, offer_end } = session;
  const here = offer_end ? { step: 6, unchecked_steps: [] } : { step: task.return_step || cycle_step, unchecked_steps };
  return [...session.left, { subtopic: session.subtopic || project.topic, ...here }];
}

// Moves the session once the whole reply, `text`, has come. Returns what the transition led to.
export function apply(session, project, { decision, evaluation, place, completes }, text, transition) {
  let task = decision?.task ?? session.task;
  if (!task.text && !task.hints) session.task_mistakes = [];
  if (!task.text && !completes && !["care", "close"].includes(decision?.move)) task = { ...task, text };
  if (place) {
    const left = session.offer_end ? session.left : placesOf(session, project);
    beginCycle(session, place, left);
    session.free_cycles++;
  } else if (decision) moveTo(session, decision.step, evaluation.fallback_used);
  session.task = task;
  if (!transition || place || session.cycle_step !== LAST_STEP) return null;

  session.proposal = transition;
  session.subtopic ||= transition.title;
  if (completes) {
    session.summaries.push({ subtopic: session.subtopic || project.topic, summary: transition.summary });
    Object.assign(session, { offer_end: true, task: NO_TASK });
  }
  const goesOn = completes && transition.continue_recommended && decision.move === "next" && canGoOn(session);
  if (goesOn) beginNextCycle(session);
  return { ...transition, completed: completes, new_cycle: goesOn };
}

function moveTo(session, step, unchecked) {
  const from = session.task.return_step || session.cycle_step; // a challenge leaps over some
  const passed = [1, 2, 3, 4, 5, 6].filter((number) => number >= from && number <= session.cycle_step);
  const marked = new Set([...session.unchecked_steps, ...(unchecked ? passed : [])]);
  session.unchecked_steps = [...marked].filter((number) => number < step).sort();
  session.cycle_step = step;
  if (step !== LAST_STEP) session.proposal = null;
}

// What a session holds as it takes up a subtopic.
export const standingAt = ({ subtopic, step, unchecked_steps }, left) => ({
  subtopic,
  cycle_step: step,
  unchecked_steps,
  left: left.filter((place) => comparable(place.subtopic) !== comparable(subtopic)).slice(-shipped.limits.subtopics_left),
  difficulty: "same",
  proposal: null,
  offer_end: false,
  task: NO_TASK,
  task_mistakes: [],
});

function beginCycle(session, place, left) {
  Object.assign(session, standingAt(place, left), { cycle_count: session.cycle_count + 1 });
}

export function nextPlace({ proposal, left }) {
  const subtopic = proposal?.next_topic ?? "";
  return left.find((place) => comparable(place.subtopic) === comparable(subtopic)) ?? { subtopic, step: 1, unchecked_steps: [] };
}

export const canGoOn = (session) => session.offer_end && hasCyclesLeft(session) && Boolean(session.proposal?.next_topic);

export function beginNextCycle(session) {
  const difficulty = session.proposal.difficulty_adjustment;
  beginCycle(session, nextPlace(session), session.left);
  session.difficulty = difficulty;
}

// On one task, a mistake with the wording or the correction of an earlier one is that one.
export function noteMistakes(session, { result: verdict, trusted }, threshold) {
  if (!trusted || verdict.confidence < threshold || verdict.outcome === "none" || verdict.concern !== "none") return;
  const isSame = (a, b) => ["what", "correction"].some((name) => a[name] && comparable(a[name]) === comparable(b[name]));
  const fresh = verdict.mistakes.filter((mistake) => !session.task_mistakes.some((noted) => isSame(mistake, noted)));
  session.task_mistakes = [...session.task_mistakes, ...fresh].slice(-shipped.limits.mistakes_per_task);
  session.mistakes = [...new Set([...fresh.map(({ what }) => what).reverse(), ...session.mistakes])];
}

// Another method, if understanding has not risen over the last ratings (oldest first) and stress is high.
export function recommendedMethod(ratings, method) {
  const count = shipped.limits.ratings_compared;
  const last = ratings.slice(-count);
  const tried = last.map((rating) => rating.method);
  const stress = last.reduce((sum, rating) => sum + rating.stress, 0) / count;
  const stuck = last.length === count && last.at(-1).understanding <= last[0].understanding && stress > 3;
  return stuck && tried.includes(method)
    ? shipped.calm_methods.find((other) => !tried.includes(other))
    : null;
}
