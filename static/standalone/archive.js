// Export and import. Both copy only the fields that the server's schema names, and it has none for
// a key, a provider or an address. The twin of apps/standalone/archive.py and importing.py.

import { lengthOf, Refusal, shipped } from "./shipped.js";
import { withDefaults } from "./steps.js";
import { atomically, db, messagesOf, sessionsOf, setSetting, setting } from "./store.js";
import { isObject } from "./verdict.js";

const SCHEMA = shipped.archive_schema;
const VERSIONS = SCHEMA.properties.version.enum;
const HEAD = { format: SCHEMA.properties.format.const, version: VERSIONS.at(-1) };
const MAX_MB = 200;
const TYPES = {
  object: isObject,
  array: Array.isArray,
  integer: Number.isInteger,
  number: Number.isFinite,
  string: (value) => typeof value === "string",
  boolean: (value) => typeof value === "boolean",
  null: (value) => value === null,
};
const FORMATS = {
  date: /^\d{4}-\d\d-\d\d$/,
  "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/,
};

export function exportEverything() {
  return db.transaction("r", db.tables, async () => {
    const projects = await db.projects.toArray();
    for (const project of projects) {
      project.sessions = await sessionsOf(project.id);
      for (const session of project.sessions) session.messages = await messagesOf(session.id).toArray();
    }
    const archive = { ...HEAD, confidence_threshold: (await setting("threshold")) ?? null, projects };
    return JSON.stringify(archive, fieldNames(), 1);
  });
}

const fieldNames = () =>
  [SCHEMA, ...Object.values(SCHEMA.$defs)].flatMap((node) => Object.keys(node.properties ?? {}));

export function readArchive(text) {
  let data;
  try {
    data = JSON.parse(text);
  } catch {
    throw new Refusal("not_json");
  }
  if (data?.format !== HEAD.format) throw new Refusal("not_an_export");
  if (!VERSIONS.includes(data.version)) throw new Refusal("newer_version");
  return checked(data, SCHEMA, []);
}

// All of the file or none of it.
export async function importFile(file) {
  if (file.size > MAX_MB * 2 ** 20) throw new Refusal("too_large", { size: `${MAX_MB} MB` });
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  const text = await file
    .arrayBuffer()
    .then((bytes) => utf8.decode(bytes))
    .catch(() => "");
  const archive = readArchive(text);
  const counts = { sessions: 0, already_there: 0 };
  await atomically(async () => {
    if (archive.confidence_threshold !== null && (await setting("threshold")) === undefined) {
      await setSetting("threshold", archive.confidence_threshold);
    }
    for (const { sessions, ...project } of archive.projects) {
      const id = (await db.projects.get({ uid: project.uid }))?.id ?? (await db.projects.add(project));
      for (const session of sessions) {
        const added = await merge(
          id,
          session,
          await db.sessions.where({ project_id: id, uid: session.uid }).toArray(),
        );
        counts[added ? "sessions" : "already_there"]++;
      }
    }
  });
  return counts;
}

// A session that has gone on is brought up to date. One that went on differently here is kept beside it.
async function merge(project_id, { messages, ...session }, copies) {
  let behind;
  for (const copy of copies) {
    const said = await messagesOf(copy.id).toArray();
    const shared = said.slice(0, messages.length);
    if (
      shared.some(({ role, content }, at) => role !== messages[at].role || content !== messages[at].content)
    )
      continue;
    if (said.length > messages.length) return false;
    if (said.length === messages.length && (copy.ended_at || !session.ended_at)) return false;
    // An ending here, with its rating, is not undone by a copy that went on elsewhere.
    if (!copy.ended_at) behind = { id: copy.id, count: said.length };
  }
  const session_id = await db.sessions.put({
    ...withDefaults(session),
    project_id,
    turn: null,
    ...(behind && { id: behind.id }),
  });
  await db.messages.bulkAdd(messages.slice(behind?.count).map((message) => ({ ...message, session_id })));
  const last = await messagesOf(session_id).last();
  if (last?.role === "user")
    await db.sessions.update(session_id, { turn: { status: "stopped", message_id: last.id } });
  return true;
}

// A copy of `value` with the fields that `node` of the JSON schema names, each of them valid.
function checked(value, node, path) {
  const options = (node.anyOf ?? [node]).map(
    (option) => SCHEMA.$defs[option.$ref?.split("/").at(-1)] ?? option,
  );
  const rule = options.find((option) => fits(value, option));
  if (!rule) throw new Refusal("damaged", { place: path.join(".") });
  if (rule.items) return value.map((item, at) => checked(item, rule.items, [...path, at]));
  if (!rule.properties) return value;
  return Object.fromEntries(
    Object.entries(rule.properties).map(([name, field]) => [
      name,
      checked(value[name] === undefined ? field.default : value[name], field, [...path, name]),
    ]),
  );
}

function fits(value, rule) {
  return (
    TYPES[rule.type](value) &&
    (!("const" in rule) || value === rule.const) &&
    (!rule.enum || rule.enum.includes(value)) &&
    (!("minimum" in rule) || (value >= rule.minimum && value <= rule.maximum)) &&
    (!rule.maxLength || value.length <= rule.maxLength || lengthOf(value) <= rule.maxLength) &&
    (!rule.pattern || new RegExp(rule.pattern).test(value)) &&
    (!rule.format || (FORMATS[rule.format].test(value) && !Number.isNaN(Date.parse(value))))
  );
}
