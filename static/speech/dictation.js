// Dictation into a field. The learner checks the text and sends it.

import { message, show, VoiceError } from "./messages.js";
import { record, withMicrophone } from "./microphone.js";
import { stopReading } from "./reading.js";
import { requireRecogniser, transcribe } from "./transcription.js";

let current = null; // { field, recording: AbortController }

// The first press records, and the second transcribes.
export async function toggleDictation(button) {
  if (current) return current.recording.abort();
  requireRecogniser();
  stopReading();
  const field = document.getElementById(button.dataset.dictate);
  current = { field, recording: new AbortController() };
  let text;
  try {
    text = await dictate(button, current);
  } finally {
    Object.assign(button, { ariaPressed: "false", ariaDisabled: null });
    current = null;
    show("");
  }
  if (!field.isConnected) return;
  if (!text) throw new VoiceError(message("nothingHeard"));
  insert(field, text);
  show(message("checkText"));
}

// Once its field has left the page, a recording is dropped.
export function dropOrphanedDictation() {
  if (current && !current.field.isConnected) current.recording.abort();
}

async function dictate(button, { field, recording }) {
  const sound = await withMicrophone((stream) => {
    button.ariaPressed = "true";
    show(`${message("recording")} ${message("destination")}`, "ongoing");
    return record(stream, recording.signal);
  });
  if (!field.isConnected) return "";
  Object.assign(button, { ariaPressed: "false", ariaDisabled: "true" });
  show(message("transcribing"), "ongoing");
  return transcribe(sound, button.dataset.lang);
}

function insert(field, text) {
  const { value, selectionStart: start, selectionEnd: end } = field;
  const before = /\S/.test(value.charAt(start - 1)) ? " " : "";
  const after = /\S/.test(value.charAt(end)) ? " " : "";
  field.setRangeText(before + text + after, start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
}
