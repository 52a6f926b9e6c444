// Whatever is wider than its text scrolls, shows that it does, and can be reached by keyboard.

const SCROLLERS = ".math, pre, table, .figure-frame";

const roots = new ResizeObserver((entries) => {
  const changes = [];
  for (const { target } of entries) {
    if (!target.isConnected) roots.unobserve(target);
    const width = target.clientWidth || target.parentElement?.clientWidth; // an inline element has none
    if (!width) continue;
    for (const node of target.querySelectorAll(SCROLLERS)) {
      const isWide = node.scrollWidth > Math.min(node.clientWidth, width) + 2;
      if (isWide !== node.classList.contains("wide")) changes.push([node, isWide]);
    }
  }
  // In the next frame, because a scrollbar changes the size that is being observed.
  if (changes.length) requestAnimationFrame(() => changes.forEach(([node, isWide]) => mark(node, isWide)));
});

function mark(node, isWide) {
  node.classList.toggle("wide", isWide);
  if (isWide) node.tabIndex = 0;
  else node.removeAttribute("tabindex");
}

export function watchOverflow(element) {
  if (!element.querySelector(SCROLLERS)) return;
  roots.unobserve(element); // observing it anew measures it even if its size is the same
  roots.observe(element);
}

document.addEventListener(
  "scroll",
  ({ target }) => {
    if (!target.classList?.contains("wide")) return;
    target.classList.toggle("scrolled", target.scrollLeft > 2);
    target.classList.toggle("at-end", target.scrollLeft + target.clientWidth > target.scrollWidth - 2);
  },
  { capture: true, passive: true },
);
