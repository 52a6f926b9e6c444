// Everything that is kept, in IndexedDB, and the changes that need no model.

import { Refusal, shipped } from "./shipped.js";
import { beginNextCycle, canGoOn, nextPlace, placesOf, standingAt, withDefaults } from "./steps.js";
import Dexie from "./vendor/dexie.min.js";

export const db = new Dexie("peldano-private", { cache: "disabled" });
// `id` is this browser's own. `uid` goes with a project or a session into an export.
db.version(1).stores({
  settings: "name",
  projects: "++id, &uid",
  sessions: "++id, project_id, [project_id+uid]",
  messages: "++id, session_id",
});
db.version(2).upgrade((stored) => stored.table("sessions").toCollection().modify((session) => void Object.assign(session, withDefaults(session))));

// The site may share this origin, so what is ours in a tab's storage has a prefix.
export const TAB = "peldano-private:";
export const otherTabs = new BroadcastChannel("peldano-private");

export const now = () => new Date().toISOString();
// crypto.randomUUID is missing on a host without HTTPS.
export const newUid = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
export const atomically = (work) => db.transaction("rw", db.tables, work);
export const latestFirst = (rows, field) =>
  rows.toSorted((a, b) => Date.parse(b[field]) - Date.parse(a[field]));

export const setting = async (name) => (await db.settings.get(name))?.value;
export const setSetting = (name, value) => db.settings.put({ name, value });
export const threshold = async () => (await setting("threshold")) ?? shipped.confidence_threshold;

export const sessionsOf = (project_id) => db.sessions.where({ project_id }).toArray();
export const messagesOf = (session_id) => db.messages.where("session_id").equals(session_id);

export async function existing(table, id) {
  const row = await table.get(id);
  if (!row) throw new Refusal("not_found");
  return row;
}

export function saveProject(fields, id) {
  if (!fields.topic) throw new Refusal("topic_needed");
  if (id) return db.projects.update(id, fields);
  navigator.storage?.persist(); // or the browser may clear the lessons when it is short of space
  const unsaid = { goal: "", current_problem: "", learning_language: "", target_date: null };
  return db.projects.add({ uid: newUid(), ...unsaid, ...fields, created_at: now() });
}

// A new session takes up where the project's last one left off.
export function startSession(project_id, method) {
  return atomically(async () => {
    const project = await existing(db.projects, project_id);
    const [last] = latestFirst(await sessionsOf(project_id), "created_at");
    const place = !last || last.offer_end ? nextPlace(last ?? { left: [] }) : { ...placesOf(last, project).at(-1), subtopic: last.subtopic };
    return db.sessions.add({
      ...standingAt(place, last?.left ?? []),
      uid: newUid(),
      project_id,
      lang: project.lang,
      method: method ?? last?.method ?? shipped.first_method,
      cycle_count: 1,
      free_cycles: 0,
      summaries: [],
      mistakes: [],
      rating: null,
      turn: null,
      created_at: now(),
      updated_at: now(),
      ended_at: null,
    });
  });
}

// Reads and writes in one transaction, so that no tab overwrites what another has just stored.
export function changeSession(id, change) {
  return atomically(async () => {
    const session = await existing(db.sessions, id);
    const result = await change(session);
    await db.sessions.put(session);
    return result;
  });
}

export function goOn(id) {
  return changeSession(id, (session) => {
    if (session.ended_at || !canGoOn(session)) return;
    beginNextCycle(session);
    session.turn = null;
  });
}

export function endSession(id, scores) {
  return changeSession(id, (session) => {
    if (session.ended_at) return;
    const rating = scores ? { method: session.method, ...scores, created_at: now() } : null;
    Object.assign(session, { rating, ended_at: now(), updated_at: now() });
  });
}

// Ids start again after "Forget everything", and a draft must not turn up in a stranger's session.
const DRAFT = `${TAB}draft:`;
export const draftKey = ({ id, uid }) => `${DRAFT}${id}:${uid}`;

export async function dropOrphanedDrafts() {
  for (const name of Object.keys(sessionStorage).filter((each) => each.startsWith(DRAFT))) {
    const session = await db.sessions.get(Number.parseInt(name.slice(DRAFT.length), 10));
    if (!session || draftKey(session) !== name) sessionStorage.removeItem(name);
  }
}

export function deleteSession(id) {
  return atomically(() => Promise.all([messagesOf(id).delete(), db.sessions.delete(id)]));
}

export function deleteProject(id) {
  return atomically(async () => {
    for (const session of await sessionsOf(id)) await deleteSession(session.id);
    await db.projects.delete(id);
  });
}

export async function forgetEverything() {
  await db.delete({ disableAutoOpen: false });
  forgetInThisTab();
  otherTabs.postMessage({ forgotten: true });
}

export function forgetInThisTab() {
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(TAB)) sessionStorage.removeItem(name);
}
