// Takes turns through the API. What is shown while one runs is provisional: when it ends, the
// server renders what changed, just as it would after a reload.

import { composerIn } from "../composer/composer.js";
import { render, settled, streamInto } from "../markdown/render.js";
import { keepDraft } from "./draft.js";
import { readEvents } from "./events.js";
import { fetchChanges, loadEarlierOnScroll, parse, pause } from "./transcript.js";
import { element, inWords, keepingUp, scrollToEnd } from "./writing.js";

const byId = (id) => document.getElementById(id);
const lesson = byId("lesson").dataset;
const transcript = byId("transcript");
const composer = byId("composer");
const lastStored = () => [...transcript.querySelectorAll("[data-id]")].at(-1);
let busy = false;
let box, draft;

function call(path, { method = "POST", fields, key } = {}) {
  const headers = { "X-CSRFToken": composer.csrfmiddlewaretoken.value };
  if (method === "POST") headers["X-Page-After"] = lastStored()?.dataset.id ?? 0;
  if (key) headers["Idempotency-Key"] = key;
  let body;
  if (fields?.file) {
    body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value);
  } else if (fields) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(fields);
  }
  return fetch(`${lesson.api}/${path}`, { method, headers, body });
}

function setBusy(value) {
  busy = value;
  const focusWasOnButton = [byId("send"), byId("stop")].includes(document.activeElement);
  byId("send").hidden = value;
  byId("stop").hidden = !value;
  for (const button of composer.querySelectorAll("[data-wish]")) button.disabled = value;
  if (focusWasOnButton) byId(value ? "stop" : "send").focus();
}

function refuse(text) {
  byId("refusal").textContent = text;
  byId("refusal").hidden = !text;
  if (text && byId("limit")) byId("limit").hidden = true;
}

function provisional(node) {
  node.dataset.provisional = "";
  return node;
}

function dropProvisional() {
  for (const node of transcript.querySelectorAll("[data-provisional]")) node.remove();
}

function drawn(tag, className, text, variant) {
  const node = element(tag, className);
  render(node, text, { variant });
  return node;
}

const learnerMessage = (text) =>
  provisional(element("article", "message from-learner", drawn("div", "", text, "typed")));

function verdictLine({ tone, label, reason }) {
  const parts = [element("strong", "verdict-label", label), " ", drawn("span", "", reason, "inline")];
  return provisional(element("p", `verdict ${tone}`, ...parts));
}

// Shows one stream of events. Returns the whole turn and perhaps its HTML, or nothing if the stream broke off.
async function show(response, reply) {
  let text, html;
  for await (const { name, data } of readEvents(response)) {
    const event = JSON.parse(data);
    if (name === "start") {
      const message = event.user_message;
      const isShown = !message || byId(`m${message.id}`) || transcript.querySelector(".from-learner[data-provisional]");
      if (!isShown) keepingUp(() => reply.article.before(learnerMessage(message.content)));
      reply.status.textContent = message ? lesson.checking : lesson.thinking;
      text = streamInto(reply.prose, { around: keepingUp });
    } else if (name === "verdict") {
      keepingUp(() => {
        for (const old of transcript.querySelectorAll(":is(.verdict, .help-panel)[data-provisional]")) old.remove();
        if (event.line) reply.article.before(verdictLine(event.line));
        byId("state").toggleAttribute("data-care", Boolean(event.help));
        if (event.help) reply.article.after(provisional(byId("help-panel").content.firstElementChild.cloneNode(true)));
        reply.status.textContent = lesson.thinking;
      });
    } else if (name === "chunk") {
      if (reply.status.textContent) reply.status.textContent = "";
      text.append(event.delta);
    } else if (name === "page") {
      html = event.html;
    } else if (name === "done") {
      await text.finish();
      return { turn: event, html };
    }
  }
}

// Follows the turn to its end, for however long the connection is away.
async function follow(response) {
  const prose = Object.assign(element("div", "prose"), { lang: lesson.lang });
  const status = element("p", "waiting", lesson.thinking);
  const article = provisional(element("article", "message from-tutor", prose, status));
  transcript.append(article);
  scrollToEnd();
  for (let tries = 0; ; tries++) {
    try {
      response ??= await call("stream", { method: "GET" });
      if (!response.ok && response.status < 500 && response.status !== 429) return {};
      const ended = response.ok && (await show(response, { article, prose, status }));
      if (ended) return { ...ended, prose };
    } catch {
      // The connection broke. The server finishes the turn all the same.
    }
    response = undefined;
    status.textContent = lesson.reconnecting;
    await pause(tries);
  }
}

// `prose` holds the reply as it was streamed, so it is neither sent nor drawn a second time.
async function catchUp({ turn, prose, html } = {}, patient = true) {
  const replyId = turn?.assistant_message?.id;
  const isNew = replyId && !byId(`m${replyId}`);
  const query = { after: lastStored()?.dataset.id ?? 0, ...(isNew && { drawn: replyId }) };
  // An answer that was checked again gets its verdict anew.
  const asked = !html && lastStored()?.matches(".from-learner") && lastStored();
  if (asked) query.after -= 1;
  const fresh = html ? parse(html) : await fetchChanges(lesson.changes, query, patient);
  // It never resolves: carrying on would ask for another reload, which cancels this one.
  if (!fresh || "more" in fresh.getElementById("transcript").dataset) return new Promise(() => location.reload());
  const news = [...fresh.getElementById("transcript").children];
  const before = byId("staircase").dataset.step;
  keepingUp(() => {
    dropProvisional();
    while (asked?.isConnected) transcript.lastElementChild.remove();
    transcript.append(...news);
    if (isNew) byId(`m${replyId}`)?.querySelector(".prose").replaceWith(prose);
    for (const id of ["staircase", "state"]) byId(id).replaceWith(fresh.getElementById(id));
  });
  byId("staircase").classList.toggle("moved", byId("staircase").dataset.step !== before);
  await settled();
  const spoken = news.filter((node) => !node.matches(".from-learner"));
  inWords(spoken).then((words) => (byId("announcer").textContent = words));
}

// Takes or follows one turn. Returns it, or null if the server did not accept it.
async function take(path, fields) {
  setBusy(true);
  refuse("");
  byId("state").hidden = true;
  if (fields?.content) transcript.append(learnerMessage(fields.content));
  scrollToEnd();
  let followed = null;
  try {
    const response = path && (await call(path, { fields, key: fields && draft.keyFor(fields) }));
    if (!response || response.ok) {
      if (fields) draft.delivered();
      followed = await follow(response);
      await catchUp(followed);
    } else {
      const { detail } = await response.json();
      await catchUp({}, false);
      refuse(detail);
    }
  } catch {
    refuse(document.body.dataset.offline);
    dropProvisional();
    byId("state").hidden = false;
    byId("state").dataset.next = "";
  }
  setBusy(false);
  if (followed || byId("state").dataset.next === "follow") carryOn();
  return followed && (followed.turn ?? {});
}

function carryOn() {
  const { next } = byId("state").dataset;
  if (next) take(next === "open" ? "open" : undefined);
}

async function send() {
  await box.ready;
  if (busy || box.isEmpty) return;
  const { text, picture } = box;
  draft.sending(text);
  if (await take("message/stream", { content: text, ...(picture && { file: picture }) })) return;
  draft.putBack();
  box.picture ??= picture;
}

function onClick({ target }) {
  const { wish, subtopic, exercise } = target.closest("[data-wish]")?.dataset ?? {};
  if (busy) return;
  if (wish) take("message/stream", { wish, subtopic_id: subtopic, exercise_id: exercise });
  if (target.closest("[data-retry]")) take("retry/stream");
  if (target.closest("[data-open]")) take("open");
}

async function offerHandsFree() {
  const { offerTalk } = await import("../speech/talk.js").catch(() => ({}));
  if (!offerTalk) return refuse(document.body.dataset.offline);
  const latest = () => [...transcript.querySelectorAll(".from-tutor .prose")].at(-1);
  offerTalk({
    latest,
    async send(content) {
      const turn = busy ? null : await take("message/stream", { content });
      if (!turn) box.insert(content);
      return turn?.status === "completed" && !["care", "close"].includes(turn.move) ? latest() : null;
    },
  });
}

function showLinkedMessage() {
  const id = Number(location.hash.match(/^#m(\d+)$/)?.[1]);
  if (!id) scrollToEnd();
  else if (byId(`m${id}`)) byId(`m${id}`).scrollIntoView();
  else if (!location.search) location.replace(`?before=${id + 1}#m${id}`);
}

if (composer) {
  box = composerIn(composer);
  draft = keepDraft(box, composer.content, `answer:${lesson.api}`);
  composer.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  byId("stop").addEventListener("click", () => call("stop").catch(() => refuse(document.body.dataset.offline)));
  document.addEventListener("click", onClick);
  if ("handsFree" in composer.dataset) offerHandsFree();
  if (matchMedia("(pointer: fine)").matches && !location.hash) composer.content.focus({ preventScroll: true });
  carryOn();
}
showLinkedMessage();
await settled();
if (location.hash) showLinkedMessage();
if (byId("earlier")) loadEarlierOnScroll(byId("earlier"), transcript, lesson.changes);
