// The rules of the staircase. The twin of apps/sessions/steps.py, outcome.py and switching.py.

import { shipped } from "./shipped.js";
import { readTransition, readVerdict } from "./verdict.js";

export const LAST_STEP = 7;
export const following = (step) => Math.min(step + 1, LAST_STEP);
export const asksForTransition = (step) => step >= LAST_STEP - 1;
// The present cycle is complete, and no new one has started by itself.
export const offersEnd = (session) => session.summaries.length >= session.cycle_count;
export const hasCyclesLeft = (session) => session.cycle_count < shipped.max_cycles;

// A null verdict is an answer with none in it: a model that cannot write one must not trap the learner.
export function nextStep(step, verdict, threshold) {
  if (!verdict) return following(step);
  if (verdict.confidence < threshold) return step;
  return verdict.advance ? following(step) : Math.min(step, verdict.suggested_step ?? step);
}

// Moves the session by the two side calls' texts, each null if its call gave no whole answer.
export function judge(session, verdictText, transitionText, threshold) {
  const step = session.cycle_step;
  const wasComplete = offersEnd(session); // talking on does not undo that
  const answered = verdictText !== null;
  const verdict = answered ? readVerdict(verdictText) : null;
  const fallback = answered && !verdict;
  if (answered && !wasComplete) session.cycle_step = nextStep(step, verdict, threshold);
  if (verdict?.mistake) session.mistakes = [...new Set([verdict.mistake, ...session.mistakes])];
  const evaluation = {
    advance: verdict?.advance ?? fallback,
    confidence: verdict?.confidence ?? 0,
    reason: verdict?.reason ?? null,
    applied: verdict ? verdict.confidence >= threshold : fallback,
    fallback_used: fallback,
    from_step: step,
    to_step: session.cycle_step,
  };
  const passed = step === LAST_STEP && Boolean(verdict?.advance) && evaluation.applied;
  return { evaluation, transition: wasComplete ? null : noteTransition(session, transitionText, passed) };
}

function noteTransition(session, text, passed) {
  if (session.cycle_step !== LAST_STEP) return (session.proposal = null);
  const proposal = text && readTransition(text);
  if (!proposal) return null;
  session.proposal = proposal;
  const completed = passed && proposal.cycle_complete;
  if (completed) session.summaries.push({ subtopic: session.subtopic, summary: proposal.summary });
  const new_cycle = completed && proposal.continue_recommended && hasCyclesLeft(session);
  if (new_cycle) beginNextCycle(session);
  return { ...proposal, completed, new_cycle };
}

export function beginNextCycle(session) {
  Object.assign(session, {
    cycle_count: session.cycle_count + 1,
    cycle_step: 1,
    subtopic: session.proposal?.next_topic ?? "",
    difficulty: session.proposal?.difficulty_adjustment ?? "same",
    proposal: null,
  });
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
