// Takes turns through the API. What is shown while one runs is provisional: when it ends, the
// server renders what changed, just as it would after a reload.

import { readEvents } from "./events.js";
import { element, keepingUp, scrollToEnd, setUpBox } from "./writing.js";

const byId = (id) => document.getElementById(id);
const lesson = byId("lesson").dataset;
const transcript = byId("transcript");
const composer = byId("composer");
const RECONNECTIONS = 40;
const pause = () => new Promise((resolve) => setTimeout(resolve, 1500));
let busy = false;
let setDraft;

function call(path, body, method = "POST") {
  const headers = {
    "X-CSRFToken": composer.csrfmiddlewaretoken.value,
    "Content-Type": "application/json",
  };
  return fetch(`${lesson.api}/${path}?html`, { method, headers, body: body && JSON.stringify(body) });
}

function setBusy(value) {
  busy = value;
  const focusWasOnButton = [byId("send"), byId("stop")].includes(document.activeElement);
  byId("send").hidden = value;
  byId("stop").hidden = !value;
  for (const button of composer.querySelectorAll("[data-say]")) button.disabled = value;
  if (focusWasOnButton) byId(value ? "stop" : "send").focus();
}

function refuse(text) {
  byId("refusal").textContent = text;
  byId("refusal").hidden = !text;
}

function provisional(node) {
  node.dataset.provisional = "";
  transcript.append(node);
  scrollToEnd();
  return node;
}

function dropProvisional() {
  for (const node of transcript.querySelectorAll("[data-provisional]")) node.remove();
}

// Shows one stream of events, and says whether it reached its end.
async function show(response, prose, status) {
  for await (const { name, data } of readEvents(response)) {
    const event = JSON.parse(data);
    if (name === "done") return true;
    keepingUp(() => {
      if (name === "start") prose.replaceChildren();
      if (name === "html") prose.innerHTML = event.html; // made safe by the server
      if (name === "chunk") lastBlock(prose).append(event.delta);
      status.textContent = event.replied ? lesson.checking : name === "start" ? lesson.thinking : "";
    });
  }
  return false;
}

function lastBlock(node) {
  const last = node.lastElementChild;
  return last?.matches("p, ul, ol, li, pre, pre code, blockquote") ? lastBlock(last) : node;
}

async function follow(response) {
  const prose = element("div", "prose");
  const status = element("p", "waiting", lesson.thinking);
  provisional(element("article", "message from-tutor", prose, status));
  for (let tries = 0; tries < RECONNECTIONS; tries++) {
    try {
      response ??= await call("stream", undefined, "GET");
      if (response.status < 500 && (!response.ok || (await show(response, prose, status)))) return;
    } catch {
      // The connection broke. The server finishes the turn all the same.
    }
    response = undefined;
    status.textContent = lesson.reconnecting;
    await pause();
  }
}

// The server's page of what changed, or null if this page is out of date, as after signing out.
async function changes(tries) {
  const after = [...transcript.querySelectorAll("[data-id]")].at(-1)?.dataset.id ?? 0;
  try {
    const response = await fetch(`${lesson.changes}?after=${after}`);
    if (response.status >= 500) throw new Error(response.statusText);
    return response.ok && !response.redirected ? await response.text() : null;
  } catch (error) {
    if (tries === 1) throw error;
    await pause();
    return changes(tries - 1);
  }
}

async function catchUp(tries) {
  const html = await changes(tries);
  if (html === null) return location.reload();
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const news = [...fresh.getElementById("transcript").children];
  const step = () => document.querySelector(".stairs [aria-current]")?.textContent;
  const before = step();
  keepingUp(() => {
    dropProvisional();
    transcript.append(...news);
    for (const id of ["staircase", "state"]) byId(id).replaceWith(fresh.getElementById(id));
  });
  byId("staircase").classList.toggle("moved", step() !== before);
  const spoken = news.filter((node) => !node.matches(".from-learner"));
  byId("announcer").textContent = spoken.map((node) => node.textContent).join(" ");
}

// Takes or follows one turn, and says whether the server accepted it.
async function take(path, body) {
  setBusy(true);
  refuse("");
  byId("state").hidden = true;
  if (body) provisional(element("article", "message from-learner", element("p", "as-typed", body.content)));
  let accepted = false;
  try {
    const response = path && (await call(path, body));
    accepted = !response || response.ok;
    if (accepted) {
      setDraft(composer.content.value);
      await follow(response);
    } else refuse((await response.json()).detail);
    await catchUp(accepted ? RECONNECTIONS : 1);
  } catch {
    refuse(document.body.dataset.offline);
    if (!accepted) dropProvisional();
    byId("state").hidden = false;
    byId("state").dataset.next = "";
  }
  setBusy(false);
  if (accepted || byId("state").dataset.next === "follow") carryOn();
  return accepted;
}

function carryOn() {
  const { next } = byId("state").dataset;
  if (next) take(next === "open" ? "open" : undefined);
}

async function send() {
  const content = composer.content.value.trim();
  if (busy || !content) return;
  setDraft("", content);
  if (!(await take("message/stream", { content }))) setDraft(content + composer.content.value);
}

function showLinkedMessage() {
  const id = Number(location.hash.match(/^#m(\d+)$/)?.[1]);
  if (!id) scrollToEnd();
  else if (!byId(`m${id}`) && !location.search) location.replace(`?before=${id + 1}#m${id}`);
}

if (composer) {
  setDraft = setUpBox(composer.content, `draft:${lesson.api}`, send);
  composer.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  byId("stop").addEventListener("click", () => call("stop"));
  byId("lesson").addEventListener("click", ({ target }) => {
    const content = target.closest("[data-say]")?.dataset.say;
    if (busy) return;
    if (content) take("message/stream", { content });
    if (target.closest("[data-retry]")) take("retry/stream");
  });
  carryOn();
}
showLinkedMessage();
// The fonts, above all the one for maths, make the page longer when they arrive.
const shownAt = scrollY;
document.fonts.ready.then(() => scrollY >= shownAt && showLinkedMessage());
