import { message, VoiceError } from "./messages.js";

// Call it before recording, so that nobody speaks in vain.
export function requireRecogniser() {
  if (message("noRecogniser")) throw new VoiceError(message("noRecogniser"));
}

export async function transcribe(sound, language, signal) {
  if (!sound.size) return "";
  const body = new FormData();
  body.append("file", sound, "recording");
  body.append("language", language);
  const headers = { "X-CSRFToken": message("csrf"), "Accept-Language": document.documentElement.lang };
  const answer = await fetch(message("url"), { method: "POST", body, headers, signal })
    .then((response) => response.json())
    .catch(() => ({}));
  signal?.throwIfAborted();
  if (answer.text === undefined) throw new VoiceError(answer.detail ?? document.body.dataset.offline);
  return answer.text;
}
