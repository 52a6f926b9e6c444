// How a session looks: its messages, its staircase, and what stands under the last message.

import { element } from "../sessions/writing.js";
import { explain, say, stepName, view, words } from "./dom.js";
import { rendered } from "./markdown.js";
import { hasCyclesLeft, offersEnd } from "./steps.js";

export const linksOf = ({ id, project_id }) => ({
  project: `/projects/${project_id}`,
  session: `/sessions/${id}`,
  end: `/sessions/${id}/end`,
  connect: `/sessions/${id}/connect`,
});

function movement(evaluation) {
  const by = evaluation ? evaluation.to_step - evaluation.from_step : NaN;
  return {
    up: by > 0,
    down: by < 0,
    level: by === 0 && Boolean(evaluation.reason),
    reason: evaluation?.reason,
  };
}

export function messageView({ role, content, finish, cycle, evaluation, transition }, lang) {
  if (role === "user") return view("from-learner", { content });
  const completed = Boolean(transition?.completed);
  const copy = view("from-tutor", {
    content: rendered(content),
    stopped: finish === "stopped",
    cut: finish === "length",
    completed,
    cycle: say(words.cycle_complete, { number: cycle }),
    summary: transition?.summary,
    goes_on: Boolean(transition?.new_cycle && transition.next_topic),
    next_topic: transition?.next_topic,
    ...(evaluation && !completed && { ...movement(evaluation), step: `${stepName(evaluation.to_step)}.` }),
  });
  copy.querySelector(".prose").lang = lang;
  return copy;
}

export function staircaseView(session, evaluation) {
  const step = session.cycle_step;
  const copy = view("staircase", {
    cycle: `${say(words.cycle, { number: session.cycle_count })} · ${words.methods[session.method]}`,
    subtopic: session.subtopic,
    step: `${words.steps[step]}.`,
    hint: words.step_hints[step],
    judged: Boolean(evaluation?.reason),
    ...movement(evaluation),
    unsure: evaluation?.advance && !evaluation.applied,
  });
  copy.querySelectorAll("li").forEach((stair, below) => {
    if (below + 1 < step || offersEnd(session)) stair.className = "climbed";
    else if (below + 1 === step) stair.setAttribute("aria-current", "step");
  });
  return copy;
}

// For a session in which no turn is under way, so one that is stored as running was interrupted.
export function stateView(session, connected) {
  const { turn, proposal } = session;
  const failed = Boolean(turn) && turn.status !== "stopped";
  const slots = {
    partial: turn?.partial && rendered(turn.partial),
    failed,
    error: failed && explain(turn.error ?? { code: "interrupted" }),
    stopped: turn?.status === "stopped",
    unconnected: !connected,
    offer_end: offersEnd(session),
    can_go_on: hasCyclesLeft(session),
    last_cycle: !hasCyclesLeft(session),
    proposal: Boolean(proposal) && !offersEnd(session),
    summary: proposal?.summary,
    has_next: Boolean(proposal?.next_topic),
    next_topic: proposal?.next_topic,
    rationale: proposal?.next_topic_rationale,
  };
  return view("state", slots, linksOf(session));
}

export function endedView(session, advice) {
  const slots = {
    summarised: session.summaries.length > 0,
    summaries: session.summaries.map(({ summary }) => element("li", "", summary)),
    advice: Boolean(advice),
    no_advice: !advice,
    try_method: advice && say(words.try_method, { method: words.methods[advice] }),
  };
  return view("ended", slots, linksOf(session));
}
