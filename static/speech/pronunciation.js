// Records the phrase and shows what was understood. Only this tab keeps the sound.

import { notify, reasonIn } from "../site.js";
import { message, VoiceError } from "./messages.js";
import { record, withMicrophone } from "./microphone.js";
import { stopReading } from "./reading.js";

const byId = (id) => document.getElementById(id);
const form = byId("speaking");
let recording = null; // an AbortController

function showState(state) {
  const texts = { recording: form.dataset.recording, checking: message("transcribing") };
  byId("speaking-state").textContent = texts[state] ?? "";
  byId("record").classList.toggle("recording", state === "recording");
  byId("record").ariaDisabled = state === "checking";
  for (const id of ["suggest", "listen", "chosen"]) byId(id).disabled = Boolean(state);
}

function clearResult() {
  byId("result").replaceChildren();
  byId("notices").replaceChildren();
  byId("playback").hidden = true;
}

async function recordPhrase() {
  stopReading();
  try {
    return await withMicrophone((stream) => {
      recording = new AbortController();
      showState("recording");
      return record(stream, recording.signal, form.dataset.maxSeconds);
    });
  } catch (error) {
    if (!(error instanceof VoiceError)) throw error;
    byId("instead").open = true;
    notify(`${error.message} ${form.dataset.instead}`);
    return null;
  } finally {
    recording = null;
  }
}

async function check(sound) {
  showState("checking");
  const playback = byId("playback");
  URL.revokeObjectURL(playback.src);
  Object.assign(playback, { src: URL.createObjectURL(sound), hidden: false });
  const body = new FormData(form);
  body.append("file", sound, "recording");
  try {
    // With this header a refusal comes as plain text.
    const headers = { "HX-Request": "true" };
    const response = await fetch(form.action, { method: "POST", body, headers });
    const text = await response.text();
    if (response.ok) byId("result").innerHTML = text;
    else notify(reasonIn(response.headers.get("Content-Type"), text));
    byId("result").scrollIntoView({ block: "nearest" });
  } catch {
    notify(document.body.dataset.offline);
  }
}

let busy = false;

async function attempt(getSound) {
  if (busy) return;
  busy = true;
  clearResult();
  try {
    const sound = await getSound();
    if (sound) await check(sound);
  } finally {
    busy = false;
    showState("");
  }
}

if (form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (recording) recording.abort();
    else attempt(recordPhrase);
  });
  byId("listen").addEventListener("click", (event) => {
    if (!form.reportValidity()) event.stopPropagation();
  });
  byId("chosen").addEventListener("change", async ({ target }) => {
    if (form.reportValidity()) await attempt(() => target.files[0]);
    target.value = "";
  });
  form.addEventListener("input", ({ target }) => {
    if (target.id === "phrase") form.querySelectorAll(".about-phrase").forEach((p) => p.remove());
  });
  form.addEventListener("htmx:afterSwap", clearResult);
}
