// The one renderer of Markdown, maths, code and figures, for the site and for private mode.

import { DECORATED, decorate, librariesFor } from "./decorate.js";
import { watchOverflow } from "./overflow.js";
import { blocks, html, normalized } from "./parse.js";

const DRAW_EVERY_MS = 80;
const waiting = new Set();
const latest = new WeakMap(); // a text that is still waiting must not replace a newer one

const nodesOf = (innerHTML) => Object.assign(document.createElement("template"), { innerHTML }).content;

function adopt(element, variant) {
  element.classList.add("rendered");
  if (variant) element.setAttribute("variant", variant);
}

function track(promise) {
  waiting.add(promise);
  return promise.finally(() => waiting.delete(promise));
}

// `variant` is inline, typed or card. `media` maps a card's file names to their addresses.
export async function render(element, text, options = {}) {
  const markup = html(normalized(text), options);
  latest.set(element, markup);
  const libraries = librariesFor(markup);
  if (libraries) await track(libraries);
  if (latest.get(element) !== markup) return;
  const nodes = document.adoptNode(nodesOf(markup));
  decorate(nodes);
  adopt(element, options.variant);
  element.replaceChildren(nodes);
  watchOverflow(element);
}

// Resolves when every text on the page is drawn and has its fonts.
export async function settled() {
  while (waiting.size) await Promise.all(waiting);
  await new Promise((resolve) => setTimeout(resolve));
  await document.fonts.ready;
}

// Draws a text as it arrives. `around(change)` wraps every change to the page.
export function streamInto(element, { around = (change) => change() } = {}) {
  let [rest, finishedBlocks, timer, ended] = ["", 0, null, false];
  const token = Symbol();
  latest.set(element, token);
  adopt(element);
  element.replaceChildren();

  async function draw() {
    if (latest.get(element) !== token) return;
    if (!ended && rest.endsWith("\r")) return; // perhaps half of a line ending
    rest = normalized(rest);
    const found = blocks(rest, !ended);
    const markup = found.map((block) => block.html).join("");
    const libraries = librariesFor(markup);
    if (libraries) return track(libraries.then(draw));
    around(() => patch(element, nodesOf(markup), finishedBlocks));
    watchOverflow(element);
    // A block is finished once the next has a whole line: a lone "2" may yet continue a list.
    const open = found.findLastIndex((block) => rest.includes("\n", block.start));
    if (open < 1) return;
    finishedBlocks += open;
    rest = rest.slice(found[open].start);
  }

  return {
    append(delta) {
      rest += delta;
      const wait = element.hasChildNodes() ? Math.max(DRAW_EVERY_MS, rest.length / 50) : 0;
      timer ??= setTimeout(() => {
        timer = null;
        draw();
      }, wait);
    },
    finish() {
      clearTimeout(timer);
      ended = true;
      return draw();
    },
  };
}

const drawnFrom = new WeakMap();

// Makes the children of `parent`, from index `from` on, match those of `fresh`. What is unchanged
// stays in place, so a growing list does not typeset its formulas again or lose a selection.
function patch(parent, fresh, from = 0) {
  let old = parent.childNodes[from];
  for (const node of [...fresh.childNodes]) {
    const next = old?.nextSibling;
    const markup = node.outerHTML ?? node.data;
    if (old && drawnFrom.get(old) === markup) {
      // unchanged
    } else if (old && isSameContainer(old, node)) {
      patch(old, node);
      drawnFrom.set(old, markup);
    } else {
      const added = document.importNode(node, true);
      remember(added);
      decorate(added);
      if (old) old.replaceWith(added);
      else parent.append(added);
    }
    old = next;
  }
  while (old?.nextSibling) old.nextSibling.remove();
  old?.remove();
}

const openingTag = (markup) => markup.slice(0, markup.indexOf(">"));

function isSameContainer(old, node) {
  if (!old.tagName || !node.tagName || node.matches(DECORATED)) return false;
  return openingTag(drawnFrom.get(old) ?? "") === openingTag(node.outerHTML);
}

function remember(node) {
  drawnFrom.set(node, node.outerHTML ?? node.data);
  node.childNodes.forEach(remember);
}

// What the template filter `markdown` emits. It draws itself on entering the page.
customElements.define(
  "markdown-text",
  class extends HTMLElement {
    connectedCallback() {
      if (this.classList.contains("rendered") || this.source !== undefined) return watchOverflow(this);
      this.source = this.textContent;
      const media = JSON.parse(this.dataset.media ?? "{}");
      if (this.source) render(this, this.source, { variant: this.getAttribute("variant"), media });
    }
  },
);
