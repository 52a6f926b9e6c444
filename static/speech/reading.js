// Reading aloud. Only on-device voices: an online one would send the text to the browser's maker.

import { message, VoiceError } from "./messages.js";
import { segmentsOf } from "./segments.js";

const VOICES_WAIT_MS = 1500;
let current = null; // { element, reading: AbortController }

// Resolves when the reading has ended or been stopped. Text in a language that has no voice is
// left out, and the promise then rejects with a VoiceError that names the language.
export async function readAloud(element, { lang = "", rate = 1 } = {}) {
  stopReading();
  if (!window.speechSynthesis) throw new VoiceError(message("noSynthesis"));
  current = { element, reading: new AbortController() };
  const { signal } = current.reading;
  const voices = await localVoices();
  const missing = new Set();
  for (const segment of segmentsOf(element, lang)) {
    if (signal.aborted) return;
    const voice = voiceFor(segment.lang, voices);
    if (voice) await speak(segment.text, { voice, lang: voice.lang, rate }, signal);
    else missing.add(baseOf(segment.lang));
  }
  if (missing.size && !signal.aborted) throw new VoiceError(noVoiceMessage([...missing]));
}

export function stopReading() {
  if (!current) return;
  current.reading.abort();
  current = null;
  speechSynthesis.cancel();
}

export function stopOrphanedReading() {
  if (current && !current.element.isConnected) stopReading();
}

function speak(text, options, signal) {
  return new Promise((resolve, reject) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), options);
    utterance.onend = resolve;
    utterance.onerror = () => reject(new VoiceError(message("voiceFailed")));
    // The listener also keeps the utterance from being collected before its `end` event.
    signal.addEventListener("abort", () => resolve(utterance));
    speechSynthesis.speak(utterance);
  });
}

// Browsers load their voices on first use.
async function localVoices() {
  if (!speechSynthesis.getVoices().length) {
    await new Promise((resolve) => {
      speechSynthesis.addEventListener("voiceschanged", resolve, { once: true });
      setTimeout(resolve, VOICES_WAIT_MS);
    });
  }
  return speechSynthesis.getVoices().filter((voice) => voice.localService);
}

const normalized = (tag) => tag.toLowerCase().replaceAll("_", "-"); // Android writes de_DE
const baseOf = (tag) => normalized(tag).split("-")[0];

// The region that the text names, else the system's default, else a region that the user reads.
function voiceFor(lang, voices) {
  const fitting = voices.filter((voice) => baseOf(voice.lang) === baseOf(lang));
  const ofTag = (tag) => fitting.find((voice) => normalized(voice.lang) === normalized(tag));
  const preferred = navigator.languages.map(ofTag).find(Boolean);
  return ofTag(lang) ?? fitting.find((voice) => voice.default) ?? preferred ?? fitting[0];
}

function noVoiceMessage(codes) {
  const locale = document.documentElement.lang;
  const names = new Intl.DisplayNames(locale, { type: "language" });
  const named = codes.map((code) => (/^[a-z]{2,3}$/.test(code) ? names.of(code) : code));
  return message("noVoice").replace("{languages}", new Intl.ListFormat(locale).format(named));
}
