// Makes every dictate and listen button work, including those added to the page later.

import { dropOrphanedDictation, toggleDictation } from "./dictation.js";
import { dismiss, showError } from "./messages.js";
import { readAloud, stopOrphanedReading, stopReading } from "./reading.js";

function nearest(selector, element) {
  return element && (element.querySelector(selector) ?? nearest(selector, element.parentElement));
}

async function toggleReading(button) {
  if (button.ariaPressed === "true") return stopReading();
  const { listen, lang, rate } = button.dataset;
  button.ariaPressed = "true";
  try {
    await readAloud(nearest(listen, button), { lang, rate: Number(rate ?? 1) });
  } finally {
    button.ariaPressed = "false";
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-dictate], [data-listen]");
  if (!button) return;
  (button.matches("[data-dictate]") ? toggleDictation : toggleReading)(button).catch(showError);
});
for (const type of ["click", "keydown"]) document.addEventListener(type, dismiss, { capture: true });
document.addEventListener("htmx:afterSwap", () => {
  dropOrphanedDictation();
  stopOrphanedReading();
});
addEventListener("pagehide", stopReading);
window.speechSynthesis?.getVoices(); // starts loading them
