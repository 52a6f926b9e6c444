// Markdown, code and maths from a model, as nodes that are safe in the page.
// HTML stays text, and nothing in the result loads anything. The twin of apps/core/markdown.py.

import hljs from "./vendor/highlight.min.js";

const FORMULA =
  /\$\$(.{1,2000}?)\$\$|\\\[(.{1,2000}?)\\\]|\\\((.{1,2000}?)\\\)|\$(?!\s)([^$]{1,2000}?)(?<![\s\\])\$(?!\d)/sy;
const MATH_LIMITS = { throwOnError: true, trust: false, maxExpand: 200, maxSize: [20, 300] };

const parser = markdownit({ html: false, breaks: true, highlight });
// A line of "=" inside a formula must not turn the line above it into a heading.
parser.disable(["image", "lheading"]);
// No relative link: following one would send the model's words to the host.
parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);
parser.inline.ruler.before("escape", "math", inlineMath);
parser.block.ruler.before("fence", "math", blockMath, { alt: ["paragraph", "list", "blockquote"] });
parser.core.ruler.push("fit", ({ tokens }) => tokens.forEach(fitToPage));
parser.renderer.rules.math = (tokens, at) =>
  `<code data-math="${tokens[at].info}">${parser.utils.escapeHtml(tokens[at].content)}</code>`;

export function rendered(text) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: parser.render(text) });
  for (const link of content.querySelectorAll("a"))
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer nofollow" });
  for (const wide of content.querySelectorAll("pre, table")) wide.tabIndex = 0; // they scroll
  content.querySelectorAll("[data-math]").forEach(typeset);
  return content;
}

function typeset(source) {
  const displayMode = source.dataset.math === "block";
  const formula = Object.assign(document.createElement(displayMode ? "div" : "span"), { className: "math" });
  try {
    temml.render(source.textContent, formula, { ...MATH_LIMITS, displayMode });
    source.replaceWith(formula);
  } catch {
    // A formula that cannot be read stays as code.
  }
}

function formulaAt(text, position) {
  FORMULA.lastIndex = position;
  const match = FORMULA.exec(text);
  return (
    match && {
      end: FORMULA.lastIndex,
      content: match.slice(1).find(Boolean),
      info: match[1] || match[2] ? "block" : "inline",
    }
  );
}

function inlineMath(state, silent) {
  const { end, ...formula } = formulaAt(state.src, state.pos) ?? {};
  if (!end || end > state.posMax) return false;
  if (!silent) Object.assign(state.push("math", "", 0), formula);
  state.pos = end;
  return true;
}

// A formula on lines of its own, one of which may start like a list item.
function blockMath(state, first, last, silent) {
  const { end, ...formula } = formulaAt(state.src, state.bMarks[first] + state.tShift[first]) ?? {};
  if (formula.info !== "block") return false;
  let line = first;
  while (line < last && state.eMarks[line] < end) line++;
  if (line === last || state.src.slice(end, state.eMarks[line]).trim()) return false;
  if (!silent) {
    Object.assign(state.push("math", "", 0), formula);
    state.line = line + 1;
  }
  return true;
}

// The page has its own first two levels of heading, and allows no style attribute.
function fitToPage(token) {
  if (["h1", "h2"].includes(token.tag)) token.tag = "h3";
  if (["th", "td"].includes(token.tag)) token.attrs = null;
}

function highlight(code, language) {
  return hljs.getLanguage(language) ? hljs.highlight(code, { language, ignoreIllegals: true }).value : "";
}
