// The rules of a turn. The twin of apps/sessions/decision.py, for a lesson.
// With no verdict, `verdict` is "unreadable" or "failed".

import { shipped } from "./shipped.js";
import { acceptsTheAnswer } from "./verdict.js";

export const [ATTEMPT, ERROR, REPEAT, LAST_STEP] = [2, 3, 6, 7];
// `text` is that of the message that set the task. A challenge has a `return_step` for a miss.
export const NO_TASK = Object.freeze({ text: "", hints: 0, misses: 0, return_step: 0 });

const following = (step) => Math.min(step + 1, LAST_STEP);
const hinted = (task) => ({ ...task, hints: task.hints + 1 });
const decision = (move, step, task, passed = false) => ({ move, step, task, passed });
export const isUnaided = (verdict, task) => !task.hints && !verdict.aided;

// The first rule that fits wins.
export function decide(verdict, step, openTask, threshold) {
  if (verdict === "unreadable") return decision("next", following(step), NO_TASK); // a model must not trap the learner
  if (verdict === "failed") return decision("respond", step, openTask);
  if (verdict.concern !== "none") return decision("care", step, openTask);

  const isMiss = verdict.outcome !== "none" && !acceptsTheAnswer(verdict);
  const task = { ...openTask, misses: openTask.misses + isMiss };
  const result = earned(verdict, step, task, threshold);
  if (verdict.wish === "leave") return { ...result, move: "close", task: result.move === "next" ? result.task : task };
  if (verdict.wish === "switch") return decision("switch", step, NO_TASK);
  if (verdict.wish === "skip") {
    const return_step = task.return_step || (step < REPEAT ? step : 0);
    return decision("challenge", Math.max(step, REPEAT), { ...NO_TASK, return_step });
  }
  if (verdict.wish === "show" || (isMiss && task.misses >= shipped.limits.misses_before_showing)) {
    return decision("show", step, { ...NO_TASK, return_step: task.return_step });
  }
  return verdict.wish === "hint" ? decision("hint", step, hinted(task)) : result;
}

// What the answer leads to by itself, whatever the learner wishes.
function earned(verdict, step, task, threshold) {
  const { outcome, advance } = verdict;
  if (outcome === "none") return decision("respond", step, task);
  if (verdict.confidence < threshold) return decision("probe", step, task);
  const [right, unaided] = [outcome === "right", isUnaided(verdict, task)];
  if (task.return_step && !right) return decision("hint", task.return_step, hinted({ ...task, return_step: 0 }));
  if (advance && outcome === "wrong" && step === ATTEMPT) return decision("next", ERROR, hinted(task));
  const suggested = verdict.suggested_step ?? step;
  if ((advance && outcome !== "wrong") || (task.return_step && unaided)) {
    const leap = right && unaided ? Math.min(suggested, REPEAT) : step;
    return decision("next", Math.max(following(step), leap), NO_TASK, true);
  }
  // Solved with help, a task can show no more, so the hint comes with a fresh one.
  const after = right && !unaided ? { ...NO_TASK, return_step: task.return_step } : hinted(task);
  return decision("hint", after.return_step ? step : Math.min(step, suggested), after);
}
