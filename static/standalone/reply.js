// The middle of a turn: from the check to a decision, and to the request for the tutor.
// The twin of apps/sessions/reply.py.

import { decide, isUnaided, LAST_STEP } from "./decision.js";
import { replyCall } from "./prompting.js";
import { placesOf } from "./steps.js";
import { comparable, NO_CLAIM } from "./verdict.js";

export const opening = ({ session, lesson }) => ({
  call: replyCall(lesson, session.task.return_step ? "move_challenge" : "open"),
});

const verdictOf = ({ result }) => (typeof result === "string" ? NO_CLAIM : result);

export function decisionFor({ session, threshold }, result) {
  const decision = decide(result, session.cycle_step, session.task, threshold);
  if (!session.offer_end) return decision;
  const move = decision.move === "next" ? "respond" : decision.move; // talking on does not undo a cycle
  return { ...decision, move, step: session.cycle_step, passed: false };
}

export function answer(plan, check, transition) {
  const { session, lesson } = plan;
  const verdict = verdictOf(check);
  const wanted = verdict.wish === "switch" ? destination(plan, verdict.wanted) : null;
  const isThereAlready = verdict.wish === "switch" && !wanted;
  const decision = decisionFor(plan, isThereAlready ? { ...verdict, wish: "none" } : check.result);
  const place = decision.move === "switch" ? wanted : null;
  const completes = decision.passed && session.cycle_step === LAST_STEP && Boolean(transition?.cycle_complete);
  const after = place
    ? { ...lesson, step: place.step, context: { ...lesson.context, subtopic: place.subtopic, difficulty: "" } }
    : { ...lesson, step: decision.step };

  let instruction = `move_${decision.move}`;
  if (completes && decision.move === "next") instruction = "last_step";
  if (decision.move === "hint" && verdict.outcome === "right" && !decision.task.hints) instruction = "move_again";
  const call = replyCall(after, instruction, forTutor(check, decision, session.task));
  return { call, decision, place, completes, evaluation: evaluationOf(plan, check, after.step) };
}

// The evaluator sees "3. Title", and may copy the number too, or give only that.
function destination({ session, project }, wanted) {
  const places = placesOf(session, project);
  const isWanted = ({ subtopic }, at) => [subtopic, `${at + 1}`, `${at + 1}. ${subtopic}`].map(comparable).includes(comparable(wanted));
  const found = places.find(isWanted);
  if (!wanted || (found === places.at(-1) && !session.offer_end)) return null;
  return found ?? { subtopic: wanted, step: 1, unchecked_steps: [] };
}

function forTutor({ result: verdict }, { move }, task) {
  if (typeof verdict === "string") return { outcome: "unchecked" };
  if (move === "care") return { concern: verdict.concern };
  const isSure = verdict.outcome === "none" || move !== "probe";
  return {
    outcome: isSure ? verdict.outcome : "unsure",
    expected: verdict.expected,
    reason: isSure && verdict.reason,
    mistakes: isSure && verdict.mistakes.map(({ what }) => what),
    hints_given: task.hints,
    task_is_open: Boolean(task.text),
  };
}

function evaluationOf({ session, threshold, words }, check, reached) {
  const verdict = verdictOf(check);
  const fallback = check.result === "unreadable";
  return {
    outcome: verdict.outcome,
    advance: verdict.advance || fallback,
    confidence: verdict.confidence,
    reason: fallback ? words.unreadable : check.result === "failed" ? words.unchecked : verdict.reason,
    aided: !isUnaided(verdict, session.task),
    fallback_used: fallback,
    applied: fallback || verdict.confidence >= threshold,
    from_step: session.cycle_step,
    to_step: reached,
  };
}
