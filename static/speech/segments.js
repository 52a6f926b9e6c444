// A rendered element as what a voice says: [{ text, lang }], one for each block and language.

import { spokenMaths } from "./maths.js";

const UNSPOKEN = `.citation, [data-unspoken], [hidden], [aria-hidden="true"],
  button, pre, audio, script, style, template`;
const BLOCK = "p, div, li, tr, br, h1, h2, h3, h4, h5, h6, blockquote, dt, dd, figure";
const EMOJI = /[\p{Emoji_Presentation}\u{fe0f}\u{200d}]/gu;

export function segmentsOf(element, lang) {
  const segments = [];
  let open = null;

  function add(text, lang) {
    // Punctuation after a span belongs to it: no voice should get a lone full stop.
    const continues = open && (open.lang === lang || !/[\p{L}\p{N}]/u.test(text));
    if (continues) open.text += text;
    else segments.push((open = { text, lang }));
  }

  function visit(node, inherited) {
    if (node.nodeType === Node.TEXT_NODE) return add(node.data, inherited);
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(UNSPOKEN)) return;
    const own = (node !== element && node.getAttribute("lang")) || inherited;
    const isBlock = node.matches(BLOCK);
    const alternative = textAlternative(node, own);
    if (isBlock) open = null;
    if (alternative !== null) add(` ${alternative} `, own);
    else for (const child of node.childNodes) visit(child, own);
    if (node.matches(":is(td, th):not(:last-child)")) add(", ", own);
    if (isBlock) open = null;
  }

  // The element may have left the page while this module was loading.
  visit(element, lang || (element.closest("[lang]") ?? document.documentElement).getAttribute("lang"));
  return segments
    .map(({ text, lang }) => ({ text: text.replace(EMOJI, "").replace(/\s+/g, " ").trim(), lang }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

// What is said in place of the element's children, or null.
function textAlternative(element, lang) {
  if (element.matches("textarea, input")) return element.value;
  if (element.matches("math")) return spokenMaths(element, lang);
  if (element.matches("img")) return element.alt;
  if (element.matches("svg, [role=img]")) return element.getAttribute("aria-label") ?? "";
  if (!element.matches("figure")) return null;
  const label = element.ariaLabel ?? element.querySelector("[role=img]")?.getAttribute("aria-label");
  return label ?? element.querySelector("figcaption")?.textContent ?? "";
}
