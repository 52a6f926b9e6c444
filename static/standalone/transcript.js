// How a session looks: its messages, its staircase, and what stands under the last message.

import "../markdown/render.js";
import { element } from "../sessions/writing.js";
import { ERROR } from "./decision.js";
import { explain, say, stepName, view, words } from "./dom.js";
import { canGoOn, hasCyclesLeft } from "./steps.js";

export const linksOf = ({ id, project_id }) => ({
  project: `/projects/${project_id}`,
  session: `/sessions/${id}`,
  end: `/sessions/${id}/end`,
  connect: `/sessions/${id}/connect`,
});

function rendered(text, variant) {
  const node = element("markdown-text", "", text);
  if (variant) node.setAttribute("variant", variant);
  return node;
}

// How an answer stands, and what that meant for the staircase. The twin of sessions/verdict_line.py.
export function lineFor({ evaluation, move }) {
  if (!evaluation || move === "care") return null;
  const { outcome, reason, from_step: start, to_step: end } = evaluation;
  const moved = !["switch", "challenge"].includes(move) && start !== end;
  const line = (tone, label, text, movement = "", climbed = false) => ({ tone, label, reason: text, movement, climbed });
  if (evaluation.fallback_used || (!evaluation.confidence && (outcome ?? "none") === "none")) {
    return reason ? line("unsure", words.outcomes.unchecked, reason, moved ? stepName(end) : "") : null;
  }
  if (outcome === "none") return null;
  if (!evaluation.applied) return line("unsure", words.outcomes.unsure, words.say_how);
  let movement = moved ? stepName(end) : "";
  if (moved && end < start) movement = say(words.back_to, { step: end, name: words.steps[end] });
  else if (moved && outcome === "wrong" && end === ERROR) movement = words.to_the_error;
  const label = words.outcomes[outcome === "right" && evaluation.aided ? "aided" : outcome] ?? "";
  return line(outcome ?? "unsure", label, reason, movement, moved && end > start && outcome !== "wrong");
}

export function verdictView(turn) {
  const line = lineFor(turn);
  if (!line) return "";
  const movement = line.movement && element("span", line.climbed ? "movement climbed" : "movement", line.movement);
  const label = element("strong", "verdict-label", line.label);
  return element("p", `verdict ${line.tone}`, label, " ", rendered(line.reason, "inline"), " ", movement);
}

export const careView = ({ move }) => (move === "care" ? view("help") : "");

export function messageView(message, lang) {
  const { role, content, picture, finish, transition } = message;
  if (role === "user") {
    const copy = view("from-learner", { picture: Boolean(picture), content: content && rendered(content, "typed") });
    if (picture) copy.querySelector("img").src = picture;
    return copy;
  }
  const copy = view("from-tutor", {
    content: rendered(content),
    stopped: finish === "stopped",
    cut: finish === "length",
    completed: Boolean(transition?.completed),
    summary: transition?.summary && rendered(transition.summary, "inline"),
    goes_on: Boolean(transition?.new_cycle && transition.next_topic),
    next_topic: transition?.next_topic,
  });
  copy.querySelector(".prose").lang = lang;
  copy.prepend(verdictView(message));
  copy.append(careView(message));
  return copy;
}

// `last` is the cycle's latest message from the tutor.
export function staircaseView(session, topic, last) {
  const { cycle_step: step, offer_end, unchecked_steps } = session;
  const line = last && lineFor(last);
  const challenge = !offer_end && session.task.return_step > 0;
  const copy = view("staircase", {
    method: words.methods[session.method],
    subtopic: session.subtopic || topic,
    complete: offer_end,
    challenge,
    climbing: !offer_end && !challenge,
    step: `${words.steps[step]}.`,
    hint: words.step_hints[step],
    unchecked: unchecked_steps.length > 0,
    moved: Boolean(line?.movement),
    up: line?.climbed,
    here: !line?.climbed,
    reason: line?.reason && rendered(line.reason, "inline"),
  });
  copy.querySelectorAll("li").forEach((stair, below) => {
    const number = below + 1;
    if (unchecked_steps.includes(number)) return void (stair.className = "unchecked");
    stair.lastElementChild.remove();
    if (number < (session.task.return_step || step) || offer_end) stair.className = "climbed";
    else if (number === step) stair.setAttribute("aria-current", "step");
  });
  return copy;
}

// For a session in which no turn is under way, so one that is stored as running was interrupted.
export function stateView(session, connected, last) {
  const { turn, proposal } = session;
  const failed = Boolean(turn) && turn.status !== "stopped";
  const slots = {
    partial: turn?.partial && rendered(turn.partial),
    failed,
    error: failed && explain(turn.error ?? { code: "interrupted" }),
    stopped: turn?.status === "stopped",
    unconnected: !connected,
    offer_end: session.offer_end,
    may_go_on: hasCyclesLeft(session),
    can_go_on: canGoOn(session),
    leaving: !turn && !session.offer_end && last?.move === "close",
    last_cycle: !hasCyclesLeft(session),
    proposal: Boolean(proposal) && !session.offer_end,
    summary: proposal?.summary && rendered(proposal.summary, "inline"),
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
