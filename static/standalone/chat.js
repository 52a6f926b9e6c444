// The chat page and the rating. The page shows what is stored, whichever tab stored it.

import { keepingUp, scrollToEnd, setUpBox } from "../sessions/writing.js";
import { usableRoute } from "./connection.js";
import { go, onClicks, onSubmit, view, words, wordsIn } from "./dom.js";
import { rendered } from "./markdown.js";
import { startAndGo } from "./projects.js";
import { Refusal } from "./shipped.js";
import { recommendedMethod } from "./steps.js";
import * as store from "./store.js";
import { endedView, linksOf, messageView, staircaseView, stateView } from "./transcript.js";
import * as turns from "./turn.js";
import { liveQuery } from "./vendor/dexie.min.js";

const { db } = store;
const MESSAGES_A_PAGE = 100;

export async function chat({ root, id, left, reload }) {
  const session = await store.existing(db.sessions, id);
  const project = await store.existing(db.projects, session.project_id);
  root.append(view("chat", { topic: project.topic }, linksOf(session)));
  const lesson = new Lesson(root, id, left, reload);
  const { composer, methods } = lesson.parts;
  const box = composer.elements.content;
  box.lang = project.learning_language || session.lang;
  await lesson.refresh();

  const send = (content) =>
    turns
      .send(id, content)
      .then(() => lesson.refresh())
      .then(scrollToEnd);
  onSubmit(methods.firstElementChild, async ({ teaching }) => {
    await store.changeSession(id, (stored) => (stored.method = teaching));
    methods.close();
  });
  onClicks(root, {
    say: (name) => send(wordsIn(session.lang)[name]),
    stop: () => turns.stop(id),
    retry: () => turns.retry(id),
    goOn: () => store.goOn(id),
    start: () => startAndGo(project.id),
    tryAdvice: () => startAndGo(project.id, lesson.advice),
    earlier: () => lesson.showEarlier(),
    delete: () => store.deleteSession(id).then(() => location.replace(`#/projects/${project.id}`)),
  });

  return () => {
    const setDraft = setUpBox(box, store.draftKey(session), () => composer.requestSubmit());
    onSubmit(composer, async ({ content }) => {
      if (!content || lesson.busy) return;
      const typed = box.value;
      await turns.send(id, content); // a refused message stays in the box
      setDraft(box.value.replace(typed, ""));
      await lesson.refresh();
      scrollToEnd();
    });
    if (matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
    scrollToEnd();
    lesson.follow();
  };
}

class Lesson {
  busy = false;
  advice = null;
  #shown = [];
  #drawn = new Map();
  #refreshing = Promise.resolve();
  #timer;

  constructor(root, id, left, reload) {
    Object.assign(this, { root, id, left, reload });
    this.parts = Object.fromEntries([...root.querySelectorAll("[id]")].map((node) => [node.id, node]));
  }

  follow() {
    const watching = liveQuery(() => db.sessions.get(this.id)).subscribe(() => this.refresh());
    this.left.addEventListener("abort", () => watching.unsubscribe());
    let frame;
    const changed = () => {
      cancelAnimationFrame(frame);
      const live = turns.running.get(this.id);
      if (!live) this.refresh();
      else frame = requestAnimationFrame(() => keepingUp(() => this.#showComing(live)));
    };
    turns.progress.addEventListener("change", changed, { signal: this.left });
  }

  // One at a time, so that an older reading is never drawn over a newer one.
  refresh() {
    return (this.#refreshing = this.#refreshing.catch(() => {}).then(() => this.#refresh()));
  }

  async #refresh() {
    // Before the session: a turn that ends in between must not look interrupted.
    const held = turns.running.has(this.id) || (await turns.isHeld(this.id));
    const [session, news] = await db.transaction("r", db.tables, () =>
      Promise.all([db.sessions.get(this.id), this.#news()]),
    );
    if (this.left.aborted) return;
    if (!session) return void this.reload();
    const connected = Boolean(await usableRoute());
    if (session.ended_at) this.advice = await adviceFor(session);
    const live = turns.running.get(this.id);
    const underWay = session.turn?.status === "running" && (held || live || (await turns.isHeld(this.id)));
    keepingUp(() => {
      this.#append(news, session.lang);
      this.#showComing(underWay && (live ?? { text: session.turn.partial, elsewhere: true }));
      this.#showStanding(session, connected);
    });
    if (live) return;
    if (underWay)
      this.#lookAgain(); // that tab may close without a word
    else if (connected && turns.needsOpening(session, this.#shown.at(-1))) this.#open();
  }

  #open() {
    turns.openCycle(this.id).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      this.#lookAgain(); // another tab has begun the same opening
    });
  }

  #lookAgain() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), 1000);
  }

  async #news() {
    const after = this.#shown.at(-1)?.id;
    const latest = store.messagesOf(this.id).reverse();
    return (
      await (after ? latest.until((message) => message.id <= after) : latest.limit(MESSAGES_A_PAGE)).toArray()
    ).reverse();
  }

  #append(news, lang) {
    const { transcript, announcer, earlier } = this.parts;
    const views = news.map((message) => messageView(message, lang));
    const spoken = views.filter((_, at) => news[at].role === "assistant");
    if (!this.root.isConnected) earlier.hidden = news.length < MESSAGES_A_PAGE;
    else if (spoken.length) announcer.textContent = spoken.map((copy) => copy.textContent).join(" ");
    transcript.append(...views);
    this.#shown.push(...news);
    this.lang = lang;
  }

  async showEarlier() {
    const before = store.messagesOf(this.id).filter((message) => message.id < this.#shown[0].id);
    const older = (await before.reverse().limit(MESSAGES_A_PAGE).toArray()).reverse();
    this.parts.transcript.prepend(...older.map((message) => messageView(message, this.lang)));
    this.parts.earlier.hidden = older.length < MESSAGES_A_PAGE;
    this.#shown.unshift(...older);
  }

  #showComing(live) {
    const { coming, send, stop, composer } = this.parts;
    const focusWasOnButton = [send, stop].includes(document.activeElement);
    if (live?.token && live !== turns.running.get(this.id)) return;
    this.busy = Boolean(live);
    coming.hidden = stop.hidden = !this.busy;
    send.hidden = this.busy;
    for (const button of composer.querySelectorAll("[data-action=say]")) button.disabled = this.busy;
    if (focusWasOnButton) (this.busy ? stop : send).focus();
    const text = live ? live.text : "";
    this.#draw(coming.firstElementChild, text, () => rendered(text));
    if (!live) return;
    coming.lastElementChild.textContent = live.elsewhere
      ? words.elsewhere
      : live.replied
        ? words.checking
        : text
          ? ""
          : words.thinking;
  }

  #showStanding(session, connected) {
    const { staircase, state, methods } = this.parts;
    const { turn, updated_at, ...standing } = session;
    const { evaluation } =
      this.#shown.findLast((message) => message.evaluation && message.cycle === session.cycle_count) ?? {};
    const stepBefore = staircase.dataset.step ?? session.cycle_step;
    this.#draw(staircase, [standing, evaluation], () => {
      staircase.classList.toggle("moved", Number(stepBefore) !== session.cycle_step);
      staircase.dataset.step = session.cycle_step;
      methods.firstElementChild.elements.teaching.value = session.method;
      return staircaseView(session, evaluation);
    });
    this.#draw(state, this.busy || [standing, turn, connected], () => {
      if (this.busy) return "";
      return session.ended_at ? endedView(session, this.advice) : stateView(session, connected);
    });
    this.root.toggleAttribute("data-ended", Boolean(session.ended_at));
  }

  // Only when what it shows has changed, or a redraw would take the focus away.
  #draw(node, shown, make) {
    const signature = JSON.stringify(shown);
    if (this.#drawn.get(node) !== signature) node.replaceChildren(make());
    this.#drawn.set(node, signature);
  }
}

async function adviceFor(session) {
  const ratings = (await store.sessionsOf(session.project_id)).map(({ rating }) => rating).filter(Boolean);
  return recommendedMethod(store.latestFirst(ratings, "created_at").reverse(), session.method);
}

export async function rating({ root, id }) {
  const session = await store.existing(db.sessions, id);
  const { topic } = await store.existing(db.projects, session.project_id);
  root.append(view("rating", { topic }, linksOf(session)));
  const end = async (scores) => {
    turns.stop(id);
    await store.endSession(id, scores);
    go(`/sessions/${id}`);
  };
  onClicks(root, { skip: () => end() });
  onSubmit(root.querySelector("form"), ({ notes, ...scores }) =>
    end({
      ...Object.fromEntries(Object.entries(scores).map(([name, score]) => [name, Number(score)])),
      notes,
    }),
  );
}
