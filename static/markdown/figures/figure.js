// Draws a ```figure block. Each kind draws on a Drawing and returns its data in words.

import { bars, fraction, numberLine } from "./amounts.js";
import { flow, tree } from "./diagrams.js";
import { Drawing } from "./drawing.js";
import { geometry } from "./geometry.js";
import { plot } from "./plot.js";
import { ensure } from "./values.js";

const MAX_SOURCE_LENGTH = 8000;
const KINDS = new Map(Object.entries({ fraction, number_line: numberLine, plot, geometry, bars, tree, flow }));

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

export function drawFigure(figure, source) {
  const caption = captionIn(source);
  try {
    ensure(source.length <= MAX_SOURCE_LENGTH);
    const spec = JSON.parse(source);
    const drawing = new Drawing();
    const facts = KINDS.get(spec.type)(drawing, spec);
    const frame = element("div", drawing.finished([caption, facts.filter(Boolean).join("; ")].join(" ").trim()));
    frame.className = "figure-frame";
    figure.append(frame);
  } catch {
    figure.classList.add("undrawn");
    if (!caption) figure.append(element("pre", source.slice(0, 300)));
  }
  if (!caption) return;
  const text = element("markdown-text", caption);
  text.setAttribute("variant", "inline");
  figure.append(element("figcaption", text));
}

// Also from a block that is cut off or is not valid JSON.
function captionIn(source) {
  const written = source.match(/"caption"\s*:\s*"((?:[^"\\\n]|\\.){0,500})/)?.[1] ?? "";
  try {
    return JSON.parse(`"${written}"`);
  } catch {
    return written;
  }
}
