// The chat page and the rating. The page shows what is stored, whichever tab stored it.

import { composerIn } from "../composer/composer.js";
import { asJpegAddress } from "../composer/picture.js";
import { settled, streamInto } from "../markdown/render.js";
import { inWords, keepingUp, scrollToEnd } from "../sessions/writing.js";
import { recognise } from "./capabilities.js";
import { usableRoute } from "./connection.js";
import { go, onClicks, onSubmit, view, words, wordsIn } from "./dom.js";
import { startAndGo } from "./projects.js";
import { lengthOf, Refusal, shipped } from "./shipped.js";
import { recommendedMethod } from "./steps.js";
import * as store from "./store.js";
import { careView, endedView, linksOf, messageView, staircaseView, stateView, verdictView } from "./transcript.js";
import * as turns from "./turn.js";
import { liveQuery } from "./vendor/dexie.min.js";

const { db } = store;
const MESSAGES_A_PAGE = 100;
const isOnShow = (id) => location.hash === `#/sessions/${id}`;

export async function chat({ root, id, left, reload }) {
  const session = await store.existing(db.sessions, id);
  const project = await store.existing(db.projects, session.project_id);
  root.append(view("chat", { topic: project.topic }, linksOf(session)));
  const lesson = new Lesson(root, id, project.topic, left, reload);
  const { composer, methods } = lesson.parts;
  const field = composer.elements.content;
  field.lang = project.learning_language || session.lang;
  lesson.parts.coming.lang = session.lang;
  await lesson.refresh();

  const showEnd = () => settled().then(() => left.aborted || scrollToEnd());
  const showSent = () => lesson.refresh().then(showEnd);
  onSubmit(methods.firstElementChild, async ({ teaching }) => {
    await store.changeSession(id, (stored) => (stored.method = teaching));
    methods.close();
  });
  onClicks(root, {
    wish: (wish) => turns.send(id, wordsIn(session.lang).wishes[wish], { wish }).then(showSent),
    stop: () => turns.stop(id),
    retry: () => turns.retry(id),
    goOn: () => store.goOn(id),
    start: () => startAndGo(project.id),
    tryAdvice: () => startAndGo(project.id, lesson.advice),
    earlier: () => lesson.showEarlier(),
    delete: () => store.deleteSession(id).then(() => isOnShow(id) && location.replace(`#/projects/${project.id}`)),
  });

  return () => {
    const box = composerIn(composer);
    field.addEventListener("input", () => sessionStorage.setItem(store.draftKey(session), box.text));
    box.text = sessionStorage.getItem(store.draftKey(session)) ?? "";
    onSubmit(composer, async () => {
      await box.ready;
      if (box.isEmpty || lesson.busy) return;
      const { text, picture } = box;
      const count = shipped.limits.message_characters;
      if (lengthOf(text) > count) throw new Refusal("long_message", { count });
      await turns.send(id, text, { picture: picture && (await asJpegAddress(picture)) }); // if refused, it stays in the box
      const typedSince = box.text.replace(text, "");
      box.clear();
      box.text = typedSince;
      await showSent();
    });
    const askIfItSees = async () => {
      const route = await usableRoute();
      box.cannotSee = !route || (await recognise(route)).sees ? "" : words.cannot_see;
    };
    askIfItSees();
    turns.progress.addEventListener("ended", askIfItSees, { signal: left });
    if (matchMedia("(pointer: fine)").matches) field.focus({ preventScroll: true });
    scrollToEnd();
    showEnd();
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
  #stream;
  #streamed = "";

  constructor(root, id, topic, left, reload) {
    Object.assign(this, { root, id, topic, left, reload });
    this.parts = Object.fromEntries([...root.querySelectorAll("[id]")].map((node) => [node.id, node]));
  }

  follow() {
    const watching = liveQuery(() => db.sessions.get(this.id)).subscribe(() => this.refresh());
    this.left.addEventListener("abort", () => watching.unsubscribe());
    const changed = () => {
      const live = turns.running.get(this.id);
      if (!live) this.refresh();
      else if (this.busy) this.#showText(live);
      else this.#keepingUp(() => this.#showComing(live));
    };
    turns.progress.addEventListener("change", changed, { signal: this.left });
  }

  // One at a time, so that an older reading is never drawn over a newer one.
  refresh() {
    const unlessLeft = (error) => {
      if (!this.left.aborted) throw error;
    };
    return (this.#refreshing = this.#refreshing.catch(() => {}).then(() => this.#refresh().catch(unlessLeft)));
  }

  // Before and after its time on the screen, it must not scroll the page that is there.
  #keepingUp = (change) => (this.root.isConnected ? keepingUp(change) : change());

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
    if (this.left.aborted) return;
    let added;
    this.#keepingUp(() => {
      added = this.#append(news, session.lang);
      this.#showComing(underWay && (live ?? { text: session.turn.partial, elsewhere: true }));
      this.#showStanding(session, connected);
    });
    if (this.root.isConnected && news.length) this.#announce(added);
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
    const { transcript, earlier } = this.parts;
    const views = news.map((message) => messageView(message, lang));
    const added = views.flatMap((copy) => [...copy.children]);
    if (!this.root.isConnected) earlier.hidden = news.length < MESSAGES_A_PAGE;
    transcript.append(...views);
    this.#shown.push(...news);
    this.lang = lang;
    return added;
  }

  async #announce(nodes) {
    await settled();
    const spoken = nodes.filter((node) => !node.matches(".from-learner"));
    if (spoken.length) this.parts.announcer.textContent = await inWords(spoken);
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
    for (const button of composer.querySelectorAll("[data-action=wish]")) button.disabled = this.busy;
    if (focusWasOnButton) (this.busy ? stop : send).focus();
    this.#showText(live || { text: "" });
  }

  #showText({ text, elsewhere, checking }) {
    const [prose, status] = this.parts.coming.children;
    if (!this.#stream || !text.startsWith(this.#streamed)) {
      [this.#stream, this.#streamed] = [streamInto(prose, { around: this.#keepingUp }), ""];
    }
    if (text !== this.#streamed) this.#stream.append(text.slice(this.#streamed.length));
    this.#streamed = text;
    const waiting = elsewhere ? words.elsewhere : text ? "" : checking ? words.checking : words.thinking;
    if (status.textContent !== waiting) status.textContent = waiting;
  }

  #showStanding(session, connected) {
    const { staircase, state, methods, checked, care } = this.parts;
    const { turn, updated_at, ...standing } = session;
    const last = this.#shown.findLast(({ role, cycle }) => role === "assistant" && cycle === session.cycle_count);
    const { evaluation, move } = turn ?? {};
    this.#draw(checked, { evaluation, move }, () => verdictView({ evaluation, move }));
    this.#draw(care, { move }, () => careView({ move }));
    state.toggleAttribute("data-care", (turn ?? last)?.move === "care");
    const stepBefore = staircase.dataset.step ?? session.cycle_step;
    this.#draw(staircase, [standing, last?.id], () => {
      staircase.classList.toggle("moved", Number(stepBefore) !== session.cycle_step);
      staircase.dataset.step = session.cycle_step;
      methods.firstElementChild.elements.teaching.value = session.method;
      return staircaseView(session, this.topic, last);
    });
    this.#draw(state, this.busy || [standing, turn, connected, last?.id], () => {
      if (this.busy) return "";
      return session.ended_at ? endedView(session, this.advice) : stateView(session, connected, last);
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
