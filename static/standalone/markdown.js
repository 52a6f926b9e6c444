import "../markdown/render.js";

export function rendered(text, variant) {
  const node = Object.assign(document.createElement("markdown-text"), { textContent: text });
  if (variant) node.setAttribute("variant", variant);
  return node;
}
