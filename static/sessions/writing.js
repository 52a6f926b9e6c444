// A page that follows a growing reply.

// It follows until the learner scrolls up to read, and again once they are back at the end.
let following = false;
let lastY = 0;
const page = document.documentElement;

export function scrollToEnd() {
  following = true;
  scrollTo(0, page.scrollHeight);
  lastY = scrollY;
}

export function keepingUp(change) {
  change();
  if (following) scrollToEnd();
}

addEventListener("scroll", () => {
  if (page.scrollHeight - innerHeight - scrollY < 40) following = true;
  else if (scrollY < lastY) following = false;
  lastY = scrollY;
});
// Pictures, figures and fonts change the page's height later than the text does.
const lesson = document.querySelector(".conversation");
if (lesson) new ResizeObserver(() => following && lesson.offsetParent && scrollToEnd()).observe(lesson);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// For a live region. `textContent` would say 105 for 10⁵.
export async function inWords(nodes) {
  const { segmentsOf } = await import("../speech/segments.js").catch(() => ({}));
  if (!segmentsOf) return nodes.map((node) => node.textContent).join(" "); // the connection broke
  return nodes.flatMap((node) => segmentsOf(node).map(({ text }) => text)).join(" ");
}
