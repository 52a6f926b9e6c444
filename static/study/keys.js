// Keyboard shortcuts: whatever has `aria-keyshortcuts` is pressed by that key.

function shortcutFor(event) {
  const control = event.ctrlKey || event.metaKey;
  const field = event.target.closest("input, textarea, select");
  if (event.altKey || (field && !control)) return null;
  if (field?.value && event.key !== "Enter") return null; // Ctrl+Z belongs to the text
  const name = (control ? "Control+" : "") + event.key;
  return document.querySelector(`[aria-keyshortcuts="${CSS.escape(name)}" i]`);
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const inAnswer = event.target.matches("[data-enter-submits]");
  if (event.repeat) {
    // A held key must not run through the cards.
    if (event.key === "Enter" || (event.key === " " && !inAnswer)) event.preventDefault();
  } else if (inAnswer && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    event.target.form.requestSubmit();
  } else if (shortcutFor(event)) {
    event.preventDefault();
    shortcutFor(event).click();
  }
});

// The browser's own autofocus waits for the first paint, and a quick typist does not.
const focusStage = () => document.querySelector("#stage [autofocus]")?.focus({ preventScroll: true });
focusStage();

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "stage") return;
  focusStage();
  document.getElementById("notices").replaceChildren();
  document.getElementById("said").textContent = target.querySelector("#outcome")?.innerText ?? "";
});
