// Saves a practice test's answers while they are typed. Only what changed is sent, so that an
// older tab blanks nothing, and it waits in this tab until the server has it.

import { reasonIn } from "../site.js";

const form = document.getElementById("answers");
const notice = document.getElementById("unsaved");
const KEY = `unsaved:${location.pathname}`;
const PAUSE = 800;
const PAUSE_AFTER_FAILURE = 3000;
const unsaved = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
let timer;

const hasUnsaved = () => Object.keys(unsaved).length > 0;
const remember = () =>
  hasUnsaved() ? sessionStorage.setItem(KEY, JSON.stringify(unsaved)) : sessionStorage.removeItem(KEY);

async function save(keepalive = false) {
  const sent = { ...unsaved };
  const headers = { "HX-Request": "true", "X-CSRFToken": form.csrfmiddlewaretoken.value };
  const options = { method: "POST", body: new URLSearchParams(sent), headers, keepalive };
  const response = await fetch(location.pathname, options).catch(() => null);
  if (response?.ok) for (const name in sent) if (unsaved[name] === sent[name]) delete unsaved[name];
  remember();
  const { offline } = notice.dataset;
  const text = await response?.text().catch(() => offline);
  const problem = response?.ok ? "" : reasonIn(response?.headers.get("Content-Type"), text, offline);
  if (notice.textContent !== problem) notice.textContent = problem;
  return !problem;
}

// One request at a time, or an older text could arrive after a newer one.
function saveAfter(pause) {
  if (timer || !hasUnsaved()) return;
  timer = setTimeout(async () => {
    const saved = await save().finally(() => (timer = null));
    saveAfter(saved ? PAUSE : PAUSE_AFTER_FAILURE);
  }, pause);
}

form.addEventListener("input", ({ target }) => {
  unsaved[target.name] = target.value;
  remember();
  saveAfter(PAUSE);
});
// In the answer box Ctrl+Enter means "send", which must not hand in the whole test.
form.addEventListener("submit", (event) => event.submitter || event.preventDefault());
form.addEventListener("formdata", ({ formData }) => {
  for (const { name } of form.querySelectorAll("textarea")) if (!(name in unsaved)) formData.delete(name);
});
// Both: a request made as late as `pagehide` can be lost, and phones may not fire `beforeunload`.
for (const leaving of ["beforeunload", "pagehide"]) addEventListener(leaving, () => hasUnsaved() && save(true));
for (const box of form.querySelectorAll("textarea")) {
  if (box.value !== box.defaultValue) unsaved[box.name] = box.value; // typed before this script ran
  box.value = unsaved[box.name] ?? box.value;
}
saveAfter(0);
