// The first page, a project's page and its form.

import { usableRoute } from "./connection.js";
import { go, language, onClicks, onSubmit, say, stairs, stepName, view, words } from "./dom.js";
import { connectionForm } from "./settings.js";
import { shipped } from "./shipped.js";
import * as store from "./store.js";

const { db } = store;
const when = (moment, timeStyle) =>
  new Date(moment).toLocaleString(language, { dateStyle: "medium", timeStyle });

export async function startAndGo(projectId, method) {
  go(`/sessions/${await store.startSession(projectId, method)}`);
}

export async function home({ root, reload }) {
  const connected = Boolean(await usableRoute());
  const sessions = store.latestFirst(await db.sessions.toArray(), "updated_at");
  const lastOf = new Map(sessions.toReversed().map((session) => [session.project_id, session]));
  const projects = (await db.projects.toArray()).map((project) => ({
    ...project,
    used_at: lastOf.get(project.id)?.updated_at ?? project.created_at,
  }));
  const latest = sessions.find((session) => !session.ended_at);
  const card = ({ id, topic, used_at }) =>
    view(
      "project-card",
      { topic, standing: [when(used_at), stairs(lastOf.get(id)?.cycle_step)] },
      { project: `/projects/${id}` },
    );
  const slots = {
    welcome: !connected,
    connection: !connected && (await connectionForm(reload)),
    ask: connected,
    latest: Boolean(latest),
    subtopic: latest && (latest.subtopic || projects.find(({ id }) => id === latest.project_id).topic),
    standing: latest && [stairs(latest.cycle_step), stepName(latest.cycle_step)],
    any: projects.length > 0,
    projects: store.latestFirst(projects, "used_at").map(card),
  };
  root.append(view("home", slots, { session: `/sessions/${latest?.id}` }));
  if (!connected) return;
  onSubmit(root.querySelector("#topic-form"), async ({ topic }) =>
    startAndGo(await store.saveProject({ topic, lang: language })),
  );
}

export async function project({ root, id }) {
  const { topic, goal } = await store.existing(db.projects, id);
  const row = (session) => {
    const details = [
      when(session.updated_at, "short"),
      words.methods[session.method],
      say(words.cycle, { number: session.cycle_count }),
    ];
    const slots = {
      title: session.subtopic || topic,
      details: details.join(" · "),
      ended: Boolean(session.ended_at),
      stairs: stairs(session.cycle_step),
    };
    return view("session-row", slots, { session: `/sessions/${session.id}` });
  };
  const sessions = store.latestFirst(await store.sessionsOf(id), "updated_at").map(row);
  root.append(
    view("project", { topic, goal, sessions, none: !sessions.length }, { edit: `/projects/${id}/edit` }),
  );
  onClicks(root, { start: () => startAndGo(id), delete: () => store.deleteProject(id).then(() => go("/")) });
}

export async function projectForm({ root, id }) {
  const saved = id ? await store.existing(db.projects, id) : { lang: language, method: shipped.first_method };
  const back = id ? `/projects/${id}` : "/";
  root.append(view("project-form", { is_new: !id, is_old: Boolean(id), topic: saved.topic }, { back }));
  const form = root.querySelector("form");
  for (const field of form.querySelectorAll("[name]")) field.value = saved[field.name] ?? "";
  form.elements.target_date.max = "9999-12-31";
  if (id) form.elements.method.closest(".field").remove(); // it is changed in the session
  onSubmit(form, async ({ method, ...fields }) => {
    const newId = await store.saveProject({ ...fields, target_date: fields.target_date || null }, id);
    return id ? go(back) : startAndGo(newId, method);
  });
}
