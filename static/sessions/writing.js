// A page that follows a growing reply.

export function scrollToEnd() {
  scrollTo(0, document.documentElement.scrollHeight);
}

// Stay at the end through a change, unless the learner has scrolled up to read.
export function keepingUp(change) {
  const atEnd = document.documentElement.scrollHeight - innerHeight - scrollY < 80;
  change();
  if (atEnd) scrollToEnd();
}

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
