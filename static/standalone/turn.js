// A turn: the reply, with the evaluator and the transition beside it.
//
// `session.turn` is the last turn unless it completed: `{token, status, message_id, partial, error}`.
// A lock tells other tabs that it is still running. The token is what keeps the session whole:
// a turn that is no longer the session's own stores nothing.

import { evaluatorCall, lessonOf, replyCall, transitionCall } from "./composing.js";
import { usableRoute } from "./connection.js";
import { words } from "./dom.js";
import { generate } from "./providers.js";
import { Refusal, shipped } from "./shipped.js";
import { asksForTransition, judge } from "./steps.js";
import * as store from "./store.js";

const SAVE_EVERY_MS = 500;
const lockName = (id) => `peldano-private-turn-${id}`;

// This tab's turns by session: `{text, replied, stopper}`. `progress` fires when one changes.
export const running = new Map();
export const progress = new EventTarget();
const announce = () => progress.dispatchEvent(new Event("change"));

// Each of these resolves once the turn is stored as running, and the calls go on behind it.

// The same words after a failure are a retry, not a duplicate.
export const send = (id, content) =>
  start(id, (session, last) =>
    last?.role === "user" && last.content === content
      ? last.id
      : addMessage(session, { role: "user", content }),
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
  const live = { token: store.newUid(), text: "", replied: false, stopper: new AbortController() };
  running.set(id, live);
  let release, plan;
  const end = () => {
    release?.();
    running.delete(id);
    announce();
  };
  try {
    release = await lock(id);
    const route = await usableRoute();
    if (!route) throw new Refusal("no_provider");
    plan = await store.changeSession(id, (session) => begin(session, choose, live.token));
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

async function begin(session, choose, token) {
  if (session.ended_at) throw new Refusal("session_ended");
  const message_id = await choose(session, await store.messagesOf(session.id).last());
  if (message_id === undefined) return undefined;
  Object.assign(session, {
    turn: { token, status: "running", message_id, partial: "" },
    updated_at: store.now(),
  });
  const upToIt = store.messagesOf(session.id).filter((message) => message.id <= (message_id ?? Infinity));
  const history = (await upToIt.reverse().limit(shipped.limits.history_messages).toArray()).reverse();
  const others = store.latestFirst(await store.sessionsOf(session.project_id), "updated_at");
  const mistakes = [session, ...others].flatMap((each) => each.mistakes);
  const project = await store.existing(store.db.projects, session.project_id);
  return { lesson: lessonOf(project, session, mistakes, history), opening: message_id === null };
}

async function take(id, route, { lesson, opening }, live) {
  const ifStillOurs = (change) =>
    store.atomically(async () => {
      const session = await store.db.sessions.get(id);
      if (session?.turn?.token === live.token) await store.changeSession(id, change);
      else live.stopper.abort();
    });
  const saving = setInterval(() => ifStillOurs(({ turn }) => (turn.partial = live.text)), SAVE_EVERY_MS);
  const wholeText = (call) =>
    generate(route, call, live.stopper.signal).then(
      ({ text, finish }) => (finish === "stop" ? text : null),
      () => null,
    );
  const [reply, ...beside] = await Promise.all([
    replyTo(route, replyCall(lesson, opening), live),
    opening ? null : wholeText(evaluatorCall(lesson)),
    opening || !asksForTransition(lesson.step) ? null : wholeText(transitionCall(lesson)),
  ]);
  clearInterval(saving);
  await ifStillOurs((session) => storeOutcome(session, live.text, reply, beside));
}

// Gives `{finish}` or `{error}`.
async function replyTo(route, call, live) {
  try {
    const { text, finish } = await generate(route, call, live.stopper.signal, (said) => {
      live.text = said;
      announce();
    });
    if (!text.trim()) throw new Refusal("invalid_answer");
    live.replied = true;
    announce();
    return { finish: finish === "stop" ? "complete" : "length" };
  } catch (error) {
    if (live.stopper.signal.aborted) return { finish: "stopped" };
    live.stopper.abort(); // with no reply the step stays, so a verdict would be money wasted
    return { error: { code: error.code, values: error.values } };
  }
}

async function storeOutcome(session, content, { finish, error }, [verdictText, transitionText]) {
  const { message_id } = session.turn;
  const place = { cycle: session.cycle_count, step: session.cycle_step };
  let judged = {};
  if (error) session.turn = { status: "failed", message_id, partial: content, error };
  else session.turn = finish === "stopped" ? { status: "stopped", message_id } : null;
  if (!session.turn && message_id) {
    judged = judge(session, verdictText, transitionText, await store.threshold());
    judged.evaluation.reason ??= judged.evaluation.fallback_used ? words.unreadable : words.unchecked;
  }
  if (!error && content.trim())
    await addMessage(session, { role: "assistant", content, finish, ...place, ...judged });
  session.updated_at = store.now();
}

function addMessage(session, fields) {
  const place = { session_id: session.id, cycle: session.cycle_count, step: session.cycle_step };
  const plain = { finish: "complete", evaluation: null, transition: null, created_at: store.now() };
  return store.db.messages.add({ ...place, ...plain, ...fields });
}
