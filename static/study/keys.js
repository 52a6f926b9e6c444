// Keyboard shortcuts: whatever has `aria-keyshortcuts` is pressed by that key.
// Also the review screen's focus, announcements and protection from double taps.

import { inWords } from "../sessions/writing.js";

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 40;

function shortcutFor(event) {
  const control = event.ctrlKey || event.metaKey;
  const field = event.target.closest("input, textarea, select");
  if (event.altKey || (field && !control)) return null;
  if (field?.value && event.key !== "Enter") return null; // Ctrl+Z belongs to the text
  const name = (control ? "Control+" : "") + event.key;
  return document.querySelector(`[aria-keyshortcuts="${CSS.escape(name)}" i]`);
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.defaultPrevented) return;
  const inAnswer = event.target.matches(".answer-box:not(.in-code) [data-enter-submits]");
  if (event.repeat) {
    // A held key must not run through the cards.
    const isTyping = event.target.matches("textarea, input");
    if (isTyping ? inAnswer && event.key === "Enter" : ["Enter", " "].includes(event.key)) event.preventDefault();
  } else if (inAnswer && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    event.target.form.requestSubmit();
  } else if (shortcutFor(event)) {
    event.preventDefault();
    shortcutFor(event).click();
  }
});

// The second half of a double tap would press whatever the first half has put in that place.
// Not every phone counts taps in `event.detail`, so this goes by time and distance.
let lastTap;
document.getElementById("stage")?.addEventListener(
  "click",
  (event) => {
    if (!event.detail) return; // a key
    const { timeStamp, clientX, clientY } = event;
    const isSecond =
      lastTap &&
      !lastTap.button.isConnected &&
      timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) < DOUBLE_TAP_PX;
    if (isSecond) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      lastTap = { button: event.target, timeStamp, clientX, clientY };
    }
  },
  { capture: true },
);

// The browser's own autofocus waits for the first paint, and a quick typist does not.
const focusStage = () => document.querySelector("#stage [autofocus]")?.focus({ preventScroll: true });
focusStage();

document.addEventListener("htmx:afterSwap", async ({ target }) => {
  if (target.id !== "stage") return;
  focusStage();
  document.getElementById("notices").replaceChildren();
  const said = document.getElementById("said");
  const outcome = target.querySelector("#outcome");
  said.textContent = "";
  if (!outcome) return;
  await import("../markdown/render.js").then(({ settled }) => settled()).catch(() => {});
  outcome.scrollIntoView({ block: "nearest" }); // under a long question
  const words = await inWords([outcome]);
  if (outcome.isConnected) said.textContent = words; // else the learner is at the next card
});
