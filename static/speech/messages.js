// The settings and translated messages of templates/speech/voice.html, and its status line.

const status = () => document.getElementById("voice");

export const message = (name) => status().dataset[name] ?? "";

// Its message is for the learner: what is missing, and what to do.
export class VoiceError extends Error {}

export function show(text, kind = "") {
  Object.assign(status(), { textContent: text.trim(), className: `notice ${kind}` });
}

export function showError(error) {
  if (error instanceof VoiceError) show(error.message, "warning");
  else if (error.name !== "AbortError") throw error;
}

// A message about something in progress stays until that ends.
export function dismiss() {
  if (!status().classList.contains("ongoing")) show("");
}
