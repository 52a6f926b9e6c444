// The box in which the learner writes, and a page that follows a growing reply.

// Returns a function that sets the text. A reload also brings back `onItsWay`, a message that has
// left the box and may not have reached the server.
export function setUpBox(box, draftKey, send) {
  let held = "";
  const set = (text, onItsWay = "") => {
    if (box.value !== text) box.value = text;
    held = onItsWay;
    changed();
  };
  const changed = () => {
    sessionStorage.setItem(draftKey, held + box.value);
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
  };
  box.addEventListener("input", changed);
  const hasKeyboard = matchMedia("(pointer: fine)").matches; // on a phone, Enter is a new line
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (hasKeyboard || event.ctrlKey || event.metaKey) {
      event.preventDefault();
      send();
    }
  });
  set(sessionStorage.getItem(draftKey) ?? "");
  if (hasKeyboard && !location.hash) box.focus({ preventScroll: true });
  return set;
}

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
