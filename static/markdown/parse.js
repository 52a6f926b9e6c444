// Text to HTML. HTML in the text stays text, and nothing in the result loads from another host.
// Formulas, figures and code come out as marked elements, which decorate.js fills in.

import "../vendor/markdown-it/markdown-it.min.js";
import { scan } from "./scan.js";

// While Markdown is parsed, a number between two noncharacters stands for each formula or code span.
const SLOT = /\uFDD0(\d+)\uFDD1/g;
const LANGUAGE_SPAN = /\[\[([a-z]{2,3}(?:-[a-z\d]{2,8}){0,2}): ?([^\n]{1,2000}?)\]\](?!\])/iy;
const BARS = /\\\|(?:(\\\|)|((?:(?!\\[|}])[^()]|\([^()]*\))+)\\\|)?/g;
const CJK = /[\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef]/;

const parser = markdownit({ html: false, breaks: true });
const { escapeHtml } = parser.utils;
// Neither a line of "=" nor "[a]: b" may swallow the text around it.
parser.disable(["lheading", "reference"]);
// In private mode, following a relative link would send the model's words to the host.
parser.validateLink = (url) =>
  /^(https?:\/\/|mailto:)/i.test(url) || (/^\/(?![/\\])/.test(url) && !("private" in document.documentElement.dataset));

export const normalized = (text) => text.replace(/\r\n?/g, "\n").replace(/[\uFDD0\uFDD1]/g, "\uFFFD");

// The top-level blocks, as {html, start}; `start` is the block's offset in the text.
export function blocks(text, unfinished = false) {
  const env = mask(text, unfinished, (piece) => piece.kind !== "fence");
  const source = unfinished ? closeMarkup(env.text) : env.text;
  const offsets = [0];
  for (const line of source.split("\n")) offsets.push(offsets.at(-1) + unmask(line, env).length + 1);
  const groups = [];
  for (const token of parser.parse(source, env)) {
    if (token.level === 0 && token.nesting >= 0) groups.push([]);
    groups.at(-1).push(token);
  }
  return groups.map((tokens) => ({
    start: offsets[tokens[0].map[0]],
    html: withoutBreaksAroundBlocks(parser.renderer.render(tokens, parser.options, env)).trimEnd(),
  }));
}

export function html(text, { variant, media = {} }) {
  if (!variant) return blocks(text).reduce((all, block) => all + block.html, "");
  const env = mask(text, false, (piece) => variant !== "inline" || piece.kind !== "fence");
  if (variant === "inline") return withoutBreaksAroundBlocks(parser.renderInline(env.text, env));
  const isBlock = (index) => ["fence", "display"].includes(env.pieces[index].kind);
  const plain = escapeHtml(env.text.replace(/\uFDD0(\d+)\uFDD1\n/g, (all, at) => (isBlock(at) ? all.trimEnd() : all)));
  return fill(variant === "card" ? cardMarkup(plain, media, env) : plain, env);
}

function mask(source, unfinished, isMasked) {
  const pieces = [];
  let [text, position] = ["", 0];
  for (const piece of scan(source, unfinished)) {
    if (!isMasked(piece)) continue;
    text += source.slice(position, piece.start);
    position = piece.end;
    if (piece.kind === "open") break;
    text += `\uFDD0${pieces.length}\uFDD1`;
    pieces.push({ ...piece, source: source.slice(piece.start, piece.end) });
  }
  return { text: text + source.slice(position), pieces, unfinished };
}

const unmask = (text, { pieces }) => text.replace(SLOT, (_, index) => pieces[index].source);

function fill(escaped, { pieces }, inCell = false) {
  return escaped.replace(SLOT, (_, index) => {
    const { kind, info, ...piece } = pieces[index];
    const content = inCell ? withBarsUnescaped(piece.content, kind) : piece.content;
    if (kind === "fence") return listing(content, info);
    return kind === "code" ? `<code>${escapeHtml(content)}</code>` : formula(content, kind);
  });
}

// In a cell, Markdown escapes a bar as "\|", which in TeX is a double bar. A pair around a term is
// a norm; one that stands alone in its brackets, as in P(A\|B), is an escaped bar.
function withBarsUnescaped(content, kind) {
  if (kind === "code") return content.replaceAll("\\|", "|");
  return content.replace(BARS, (bars, doubled, term) => (doubled ? "\\|" : term ? bars : "|"));
}

const formula = (tex, kind) => `<span class="math ${kind}" data-tex="${escapeHtml(tex.trim())}"></span>`;

function listing(code, info = "") {
  const language = escapeHtml(info.split(/\s/)[0].toLowerCase());
  return `<pre${language && ` data-language="${language}"`}><code>${escapeHtml(code.replace(/\n$/, ""))}</code></pre>`;
}

const withoutBreaksAroundBlocks = (markup) =>
  markup.replace(/(?:<br>\n)?(<span class="math display"[^>]*><\/span>)(?:<br>\n)?/g, "$1");

// Half-written markup at the end of a stream is closed or held back, so that it never flashes.
function closeMarkup(text) {
  const start = text.lastIndexOf("\n") + 1;
  let line = text.slice(start).replace(/\[(?:\[[a-z\d-]{0,12}:? ?)?$|\\[a-z]*(?:\{[a-z*]*)?$|[*`]+$/i, "");
  line = line.replace(/(\[\[[a-z\d-]{2,12}:[^\]]+)\]?$/i, "$1]]");
  if (line.split("**").length % 2 === 0 && /(?:^|\s)\*\*[^\s*][^*]*$/.test(line)) line = `${line.trimEnd()}**`;
  return text.slice(0, start) + line;
}

// Full Markdown would change what people put on cards: 2*3*4, __init__, "1492.".
function cardMarkup(escaped, media, env) {
  const addresses = new Map(Object.entries(media).map(([name, url]) => [escapeHtml(name), new URL(url, location)]));
  const stored = (markup, name, tag) => {
    const url = addresses.get(name.replace(SLOT, (slot) => escapeHtml(unmask(slot, env))));
    return url?.origin === location.origin ? tag(escapeHtml(url.href)) : markup;
  };
  return escaped
    .replace(/!\[([^[\]\n\uFDD0]*)\]\(((?:[^()\n]|\([^()\n]*\))+)\)|\[sound:([^[\]\n]+)\]/g, (all, alt, image, sound) =>
      image
        ? stored(all, image, (url) => `<img src="${url}" alt="${alt.replaceAll("*", "&#42;")}">`)
        : stored(all, sound, (url) => `<audio controls preload="none" src="${url}"></audio>`),
    )
    .replace(/(?<![\w*)])\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*(?![\w*(])/g, "<b>$1</b>")
    .replace(new RegExp(LANGUAGE_SPAN, "gi"), '<span lang="$1">$2</span>')
    .replace(/\[…\](?![^<]*>)/g, '<span class="gap">$&</span>');
}

parser.inline.ruler.before("link", "language", (state, silent) => {
  LANGUAGE_SPAN.lastIndex = state.pos;
  const match = LANGUAGE_SPAN.exec(state.src);
  const [end, max] = [LANGUAGE_SPAN.lastIndex, state.posMax];
  if (!match || end > max || silent) return false;
  state.push("language_open", "span", 1).attrSet("lang", match[1]);
  Object.assign(state, { pos: end - 2 - match[2].length, posMax: end - 2 });
  state.md.inline.tokenize(state);
  state.push("language_close", "span", -1);
  Object.assign(state, { pos: end, posMax: max });
  return true;
});

parser.inline.State = class extends parser.inline.State {
  scanDelims(start, canSplitWord) {
    const run = super.scanDelims(start, canSplitWord);
    const around = (this.src[start - 1] ?? " ") + (this.src[start + run.length] ?? " ");
    if (!canSplitWord || /\s/.test(around)) return run;
    // CommonMark expects a space beside punctuation, which Chinese, Japanese and Korean do not write.
    if (CJK.test(around)) return { ...run, can_open: true, can_close: true };
    const isProduct = run.length === 1 && /^[\d)][\w(]|^[a-z]\d/i.test(around);
    return isProduct ? { ...run, can_open: false, can_close: false } : run;
  }
};

parser.core.ruler.push("fit_to_page", ({ tokens }) => {
  tokens.forEach((token, at) => {
    if (["h1", "h2"].includes(token.tag)) token.tag = "h3"; // the page has its own first two levels
    if (!["th_open", "td_open"].includes(token.type)) return;
    const alignment = token.attrGet("style")?.split(":")[1]; // the policy allows no style attribute
    token.attrs = alignment ? [["class", `align-${alignment}`]] : null;
    for (const child of tokens[at + 1].children) child.meta = { inCell: true };
  });
});

const linkAttributes = (url) =>
  `href="${escapeHtml(url)}"${
    !url.startsWith("/") ? ' target="_blank" rel="noopener noreferrer nofollow"' : url.endsWith("#cited") ? ' class="citation"' : ""
  }`;

Object.assign(parser.renderer.rules, {
  text(tokens, at, _, env) {
    const { content, meta } = tokens[at];
    const escaped = escapeHtml(content);
    return fill(meta?.inCell ? escaped.replace(/&lt;br ?\/?&gt;/gi, "<br>") : escaped, env, meta?.inCell);
  },
  code_inline: (tokens, at, _, env) => `<code>${escapeHtml(unmask(tokens[at].content, env))}</code>`,
  code_block: (tokens, at, _, env) => listing(unmask(tokens[at].content, env)),
  fence(tokens, at, _, env) {
    const [code, info] = [unmask(tokens[at].content, env), unmask(tokens[at].info, env).trim()];
    if (info === "math") return formula(code, "display");
    if (!/^(?:json\s+)?figure\b/i.test(info)) return listing(code, info);
    const isLast = env.unfinished && tokens[at].map[1] >= env.text.trimEnd().split("\n").length;
    if (isLast && !isJson(code)) return '<div class="figure pending"></div>';
    return `<figure class="figure" data-figure="${escapeHtml(code.trim())}"></figure>`;
  },
  link_open: (tokens, at) => `<a ${linkAttributes(tokens[at].attrGet("href"))}>`,
  image(tokens, at, _, env) {
    const url = tokens[at].attrGet("src");
    return `<a ${linkAttributes(url)}>${fill(escapeHtml(tokens[at].content || url), env)}</a>`;
  },
});

function isJson(text) {
  try {
    return Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}
