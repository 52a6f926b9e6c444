// Shows the page that the address names after its "#", the part that a browser never sends.

import { element } from "../sessions/writing.js";
import { notify } from "../site.js";
import { chat, rating } from "./chat.js";
import { savedConnection } from "./connection.js";
import { byId, explain, language, title, view } from "./dom.js";
import { home, project, projectForm } from "./projects.js";
import { connect, settings } from "./settings.js";
import { dropOrphanedDrafts, forgetInThisTab, otherTabs } from "./store.js";

// A page fills `root`, and may return what to do once that is on the screen.
const ROUTES = [
  [/^#\/settings$/, settings, "narrow"],
  [/^#\/projects\/new$/, projectForm, "narrow"],
  [/^#\/projects\/(\d+)\/edit$/, projectForm, "narrow"],
  [/^#\/projects\/(\d+)$/, project, ""],
  [/^#\/sessions\/(\d+)\/end$/, rating, "narrow"],
  [/^#\/sessions\/(\d+)\/connect$/, connect, "narrow"],
  [/^#\/sessions\/(\d+)$/, chat, ""],
  [/^/, home, ""],
];
const main = byId("main");
let leaving;

// Another tab may have deleted what this one's key and drafts belong to, even while it was away.
const tidyThisTab = () => Promise.all([savedConnection(), dropOrphanedDrafts()]);

async function show() {
  leaving?.abort();
  const { signal: left } = (leaving = new AbortController());
  const [pattern, page, width] = ROUTES.find(([candidate]) => candidate.test(location.hash));
  const id = Number(location.hash.match(pattern)[1]);
  const root = element("div", "page");
  const shown = await tidyThisTab()
    .then(() => page({ root, id, left, reload: show }))
    .catch((error) => root.replaceChildren(view("failure", { detail: explain(error) })));
  if (left.aborted) return;
  byId("notices").replaceChildren();
  main.lastElementChild.replaceWith(root);
  main.className = width;
  document.body.classList.toggle("chatting", page === chat);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  shown?.();
}

// The title stays the same on every page, so that no topic gets into the browser's history.
document.title = `${title} · Peldaño`;
document.documentElement.lang = language;
document.querySelector(".top").append(view("header"));
document.body.prepend(view("skip"));
document.querySelector(".skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", show);
addEventListener("unhandledrejection", ({ reason }) => notify(explain(reason)));
otherTabs.addEventListener("message", ({ data }) => {
  if (!data.forgotten) return;
  forgetInThisTab();
  history.replaceState(null, "", "#/");
  show();
});
show();
