// Draws formulas, figures and highlighted code. Each library is fetched when a text first needs it.

const vendor = (path) => new URL(`../vendor/${path}`, import.meta.url);

function addToHead(tag, properties) {
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );
}

const LOADERS = {
  maths: () =>
    Promise.all([
      addToHead("script", { src: vendor("temml/temml.min.js") }),
      addToHead("link", { rel: "stylesheet", href: vendor("temml/Temml-STIX2.css") }),
      addToHead("link", { rel: "stylesheet", href: new URL("maths.css", import.meta.url) }),
      // Formulas wait a moment for their font, so that they are laid out once.
      Promise.race([document.fonts.load("1em Maths").catch(() => {}), new Promise((done) => setTimeout(done, 1500))]),
    ]),
  chemistry: () => load("maths").then(() => addToHead("script", { src: vendor("temml/mhchem.min.js") })),
  highlighter: () => import("../vendor/highlight/highlight.min.js"),
  figures: () =>
    Promise.all([
      import("./figures/figure.js"),
      addToHead("link", { rel: "stylesheet", href: new URL("figures/figures.css", import.meta.url) }),
    ]).then(([module]) => module),
};
const loading = new Map();
const loaded = new Map(); // null for one that failed: its texts are then shown as source

function load(name) {
  if (!loading.has(name)) {
    const attempt = LOADERS[name]().catch(() => null);
    loading.set(name, attempt.then((result) => loaded.set(name, result)));
  }
  return loading.get(name);
}

// A promise if this markup needs a library that has not arrived yet, else null.
export function librariesFor(markup) {
  const needs = {
    maths: markup.includes('data-tex="'),
    chemistry: /data-tex="[^"]*\\(?:ce|pu)\b/.test(markup),
    highlighter: markup.includes('data-language="'),
    figures: markup.includes('data-figure="'),
  };
  const missing = Object.keys(needs).filter((name) => needs[name] && !loaded.has(name));
  return missing.length ? Promise.all(missing.map(load)) : null;
}

export const DECORATED = "[data-tex], [data-language], [data-figure]";

export function decorate(root) {
  const nodes = root.matches?.(DECORATED) ? [root] : (root.querySelectorAll?.(DECORATED) ?? []);
  for (const node of nodes) {
    const { tex, language, figure } = node.dataset;
    if (tex !== undefined) typeset(node, tex);
    else if (language) highlight(node.firstChild, language);
    else if (loaded.get("figures")) loaded.get("figures").drawFigure(node, figure);
    else node.textContent = figure;
  }
}

const MATH_OPTIONS = { throwOnError: true, trust: false, maxExpand: 1000, maxSize: [20, 300], wrap: "tex" };
// \pmb would set a style attribute, which the policy refuses. Labels would become ids in the page.
const MACROS = { "\\pmb": "\\boldsymbol", "\\label": "\\@firstoftwo{}", "\\ref": "\\text", "\\eqref": "\\text" };

function typeset(node, tex) {
  // In TeX "%" starts a comment, which would drop the rest of "50% of 80" without a sign.
  const source = tex.replace(/\\.|%/gs, (found) => (found === "%" ? "\\%" : found));
  // \tag and environments such as align exist only in display mode.
  const displayMode = node.matches(".display") || /\\tag\b|\\begin\{(?:align|gather|equation)\*?\}/.test(tex);
  try {
    temml.render(source, node, { ...MATH_OPTIONS, macros: { ...MACROS }, displayMode });
  } catch {
    node.replaceChildren(Object.assign(document.createElement("code"), { textContent: tex }));
    return;
  }
  if (!tex.includes("color")) return;
  for (const { style } of node.querySelectorAll("[style]")) {
    if (style.backgroundColor) style.color ||= "black";
    else if (style.color) style.color = `light-dark(${style.color}, oklch(from ${style.color} max(l, 0.76) c h))`;
  }
}

const MAX_HIGHLIGHTED_LENGTH = 20_000;

function highlight(code, language) {
  const highlighter = loaded.get("highlighter")?.default;
  if (!highlighter?.getLanguage(language) || code.textContent.length > MAX_HIGHLIGHTED_LENGTH) return;
  code.innerHTML = highlighter.highlight(code.textContent, { language, ignoreIllegals: true }).value;
}
