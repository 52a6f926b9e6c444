// The interface in the learner's language: its words, its views, and how a refusal is shown.

import { element } from "../sessions/writing.js";
import { notify } from "../site.js";
import { Refusal } from "./shipped.js";
import { setting } from "./store.js";

const interfaces = new Map([...document.querySelectorAll("template[lang]")].map((node) => [node.lang, node]));
const page = document.documentElement;
const wanted = [
  await setting("language").catch(() => undefined),
  ...("onSite" in page.dataset ? [] : navigator.languages.map((tag) => tag.slice(0, 2))),
  page.lang,
];

export const language = wanted.find((code) => interfaces.has(code));
export const wordsIn = (code) => JSON.parse(interfaces.get(code).dataset.words);
export const words = wordsIn(language);
export const title = interfaces.get(language).dataset.title;
export const say = (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => values[name]);
export const stepName = (step) => say(words.step, { step, name: words.steps[step] });
export const byId = (id) => document.getElementById(id);

export function go(path) {
  location.hash = path;
}

// A copy of a view. For each `data-slot`, true keeps the element, text or nodes fill it, and
// anything else removes it. Each `data-link` gets its address from `links`.
export function view(name, slots = {}, links = {}) {
  const copy = document.importNode(
    interfaces.get(language).content.querySelector(`[data-view="${name}"]`).content,
    true,
  );
  for (const node of copy.querySelectorAll("[data-link]")) node.href = `#${links[node.dataset.link]}`;
  for (const node of copy.querySelectorAll("[data-slot]")) {
    const value = slots[node.dataset.slot];
    if (!value || value.length === 0) node.remove();
    else if (value !== true) node.replaceChildren(...[value].flat());
  }
  return copy;
}

export function stairs(step) {
  const copy = view("stairs");
  copy.querySelectorAll("i").forEach((tread, below) => tread.classList.toggle("on", below < step));
  return copy;
}

// Runs `actions[name]` for a click on any `data-action` inside the node, after its `data-question`.
export function onClicks(node, actions) {
  node.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    const { action, question } = button?.dataset ?? {};
    if (Object.hasOwn(actions, action) && (!question || confirm(question)))
      attempt(button, () => actions[action](button.value));
  });
}

// `handle` gets the form's texts, trimmed. A refusal leaves them as they were typed.
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)].map(([name, value]) => [name, value.trim?.() ?? value]);
    attempt(form, () => handle(Object.fromEntries(fields)));
  });
}

const busy = new WeakSet();

async function attempt(source, work) {
  if (busy.has(source)) return; // a double tap
  const form = source.closest("form");
  form?.querySelector(":scope > .notice")?.remove();
  busy.add(source);
  try {
    await work();
  } catch (error) {
    if (form?.isConnected) tell(form, explain(error), "error");
    else notify(explain(error));
  } finally {
    busy.delete(source);
  }
}

export function tell(form, text, kind = "success") {
  const notice = element("p", `notice ${kind}`, text);
  notice.setAttribute("role", "alert");
  form.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// Takes an error, or the `{code, values}` that was stored of one.
export function explain(error) {
  if (error instanceof Error && !(error instanceof Refusal)) {
    console.error(error);
    return /Quota|OpenFailed|MissingAPI|DatabaseClosed|Security/.test(`${error.name} ${error.inner?.name}`)
      ? words.refusals.storage
      : words.refusals.unexpected;
  }
  const { code, values = {} } = error;
  const text = say(words.refusals[code] ?? words.refusals.unexpected, {
    ...values,
    provider: words.providers[values.provider],
  });
  // A browser does not tell a page whether a server is down or has refused its origin.
  const mayBeCors = code === "unreachable" && values.provider === "compatible";
  return mayBeCors ? `${text} ${say(words.refusals.not_allowed, location)}` : text;
}
