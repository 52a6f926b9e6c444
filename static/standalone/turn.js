// A turn: check, decide, reply. The twin of apps/sessions/runner.py.
//
// `session.turn` is the last turn unless it completed: `{token, status, message_id, partial, error}`,
// and once the answer is checked `{check, evaluation, move}`, so that a retry does not pay again.
// A lock tells other tabs that it is still running. The token is what keeps the session whole:
// a turn that is no longer the session's own stores nothing.

import { capabilitiesOf, recognise } from "./capabilities.js";
import { checkMessage } from "./check.js";
import { usableRoute } from "./connection.js";
import { LAST_STEP, REPEAT } from "./decision.js";
import { words } from "./dom.js";
import { lessonOf, transitionCall } from "./prompting.js";
import { generate } from "./providers.js";
import * as reply from "./reply.js";
import { Refusal, shipped } from "./shipped.js";
import { apply, noteMistakes } from "./steps.js";
import * as store from "./store.js";
import { NO_CLAIM, readTransition } from "./verdict.js";

const SAVE_EVERY_MS = 500;
const lockName = (id) => `peldano-private-turn-${id}`;

// This tab's turns by session: `{text, checking, stopper}`. `progress` fires when one changes.
export const running = new Map();
export const progress = new EventTarget();
const announce = () => progress.dispatchEvent(new Event("change"));

// Each of these resolves once the turn is stored as running, and the calls go on behind it.

// The same words after a failure are a retry, not a duplicate.
export const send = (id, content, { picture = null, wish = null } = {}) =>
  start(id, (session, last) =>
    last?.role === "user" && last.content === content && (last.picture ?? null) === picture
      ? last.id
      : addMessage(session, { role: "user", content, picture, wish }),
  );
export const retry = (id) => start(id, (session) => session.turn?.message_id);
export const openCycle = (id) =>
  start(id, (session, last) => (needsOpening(session, last) ? null : undefined));
export const needsOpening = (session, last) =>
  !session.ended_at && !session.turn && (last?.cycle ?? 0) < session.cycle_count;

export function stop(id) {
  running.get(id)?.stopper.abort();
  store.otherTabs.postMessage({ stop: id });
}
store.otherTabs.addEventListener("message", ({ data }) => running.get(data.stop)?.stopper.abort());

export async function isHeld(id) {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  return held.some((lock) => lock.name === lockName(id));
}

// `choose` gives the id of the message to answer, null to open a cycle, or undefined for no turn.
async function start(id, choose) {
  if (running.has(id)) throw new Refusal("turn_in_progress");
  const live = { token: store.newUid(), text: "", checking: false, stopper: new AbortController() };
  running.set(id, live);
  let release, plan;
  const end = () => {
    release?.();
    running.delete(id);
    progress.dispatchEvent(new Event("ended"));
    announce();
  };
  try {
    release = await lock(id);
    const route = await usableRoute();
    if (!route) throw new Refusal("no_provider");
    plan = await store.changeSession(id, (session) => begin(session, choose, live.token, route));
    live.checking = Boolean(plan?.session.turn.message_id);
    if (plan) take(id, route, plan, live).finally(end);
  } finally {
    if (plan) announce();
    else end();
  }
}

// Resolves to the function that lets go. Browsers have locks only over HTTPS and on loopback.
function lock(id) {
  if (!navigator.locks) return undefined;
  return new Promise((resolve, reject) => {
    const hold = (held) => (held ? new Promise(resolve) : reject(new Refusal("turn_in_progress")));
    navigator.locks.request(lockName(id), { ifAvailable: true }, hold).catch(reject);
  });
}

async function begin(session, choose, token, route) {
  if (session.ended_at) throw new Refusal("session_ended");
  const message_id = await choose(session, await store.messagesOf(session.id).last());
  if (message_id === undefined) return undefined;
  const paidFor = message_id && session.turn?.message_id === message_id ? session.turn.check : undefined;
  Object.assign(session, {
    turn: { token, status: "running", message_id, partial: "", check: paidFor },
    updated_at: store.now(),
  });
  const messages = await historyOf(session, message_id ?? Infinity);
  const others = store.latestFirst(await store.sessionsOf(session.project_id), "updated_at");
  const mistakes = [session, ...others].flatMap((each) => each.mistakes);
  const project = await store.existing(store.db.projects, session.project_id);
  const lesson = lessonOf(project, session, mistakes, messages, capabilitiesOf(route).sees);
  const wish = message_id && messages.at(-1).wish;
  return { session: structuredClone(session), project, lesson, wish, words, threshold: await store.threshold() };
}

// Its start moves in jumps: sliding on every turn, it would miss every prompt cache.
async function historyOf(session, last) {
  const { history_messages, history_after_jump } = shipped.limits;
  const rows = store.messagesOf(session.id).filter(({ id }) => id <= last && id >= (session.history_from ?? 0));
  const latest = await rows.reverse().limit(history_messages + 1).toArray();
  const kept = latest.length > history_messages ? latest.slice(0, history_after_jump) : latest;
  session.history_from = kept.at(-1)?.id;
  return kept.reverse();
}

async function take(id, route, plan, live) {
  const ifStillOurs = (change) =>
    store.atomically(async () => {
      const session = await store.db.sessions.get(id);
      if (session?.turn?.token === live.token) await store.changeSession(id, change);
      else live.stopper.abort();
    });
  const ask = (call) =>
    generate(route, call, live.stopper.signal).then(
      ({ text, finish }) => (finish === "stop" ? text : null),
      () => null,
    );
  const { check, transition, mayComplete } = await checkAnswer(plan, route, ask);
  const planned = check ? reply.answer(plan, check, mayComplete && (await transition)) : reply.opening(plan);
  const checked = { move: planned.decision?.move ?? null, evaluation: planned.evaluation ?? null };
  live.checking = false;
  if (check && !live.stopper.signal.aborted) {
    // At once, so that a concern is acted on whatever becomes of the reply.
    await ifStillOurs(({ turn }) => Object.assign(turn, checked, { check: check.result === "failed" ? undefined : check }));
  }
  announce();
  const saving = setInterval(() => ifStillOurs(({ turn }) => (turn.partial = live.text)), SAVE_EVERY_MS);
  const ending = await replyTo(route, planned.call, live);
  clearInterval(saving);
  const outcome = { ...ending, ...checked, check, planned, content: live.text, proposal: await transition };
  await ifStillOurs((session) => storeOutcome(session, plan, outcome));
}

// From step 6 the transition runs beside the evaluator, or after it on a server with one slot.
async function checkAnswer(plan, route, ask) {
  const { session, lesson, wish } = plan;
  if (!session.turn.message_id) return {};
  if (wish) return { check: { result: { ...NO_CLAIM, wish, confidence: 1 }, trusted: false } };
  const propose = () => ask(transitionCall(lesson)).then((text) => text && readTransition(text));
  const isDue = lesson.step >= REPEAT && !session.offer_end;
  const isSequential = !shipped.side_by_side || (await recognise(route)).isOllama;
  let transition = isDue && !isSequential ? propose() : null;
  const check = session.turn.check ?? (await checkMessage(lesson, ask));
  const { step, passed } = reply.decisionFor(plan, check.result);
  if (isDue && isSequential && step === LAST_STEP) transition = await propose();
  return { check, transition, mayComplete: passed && lesson.step === LAST_STEP };
}

// Gives `{finish}` or `{error}`.
async function replyTo(route, call, live) {
  try {
    const { text, finish } = await generate(route, call, live.stopper.signal, (said) => {
      live.text = said;
      announce();
    });
    if (!text.trim()) throw new Refusal("invalid_answer");
    return { finish: finish === "stop" ? "complete" : "length" };
  } catch (error) {
    if (live.stopper.signal.aborted) return { finish: "stopped" };
    live.stopper.abort(); // with no reply the step stays, so a transition would be money wasted
    if (error.code === "prompt_cut") live.text = "";
    return { error: { code: error.code, values: error.values } };
  }
}

// The step moves only with a whole reply.
async function storeOutcome(session, plan, { finish, error, content, check, planned, proposal, move, evaluation }) {
  const message = { role: "assistant", content, finish, move, evaluation, cycle: session.cycle_count + Boolean(planned.place) };
  if (check) noteMistakes(session, check, plan.threshold);
  if (error || finish === "stopped") {
    const { token, ...turn } = session.turn;
    const stays = turn.evaluation && { ...turn.evaluation, to_step: session.cycle_step };
    const isStored = !error && Boolean(content.trim());
    const ending = error ? { status: "failed", partial: content, error } : { status: "stopped", partial: "" };
    session.turn = { ...turn, ...ending, evaluation: stays, ...(isStored && { evaluation: null, move: null }) };
    // Half a hint is help too.
    if (content.trim() && ["hint", "show"].includes(move)) session.task = { ...session.task, hints: session.task.hints + 1 };
    if (isStored) await addMessage(session, { ...message, evaluation: stays ?? null, cycle: session.cycle_count });
  } else {
    session.turn = null;
    const step = evaluation?.to_step ?? session.cycle_step;
    await addMessage(session, { ...message, step, transition: apply(session, plan.project, planned, content, proposal) });
  }
  session.updated_at = store.now();
}

function addMessage(session, fields) {
  const place = { session_id: session.id, cycle: session.cycle_count, step: session.cycle_step };
  const plain = { finish: "complete", evaluation: null, transition: null, move: null, created_at: store.now() };
  return store.db.messages.add({ ...place, ...plain, ...fields });
}
