// Records the phrase and shows what was understood. The sound stays only in this tab.

import { notify, reasonIn } from "../site.js";

const byId = (id) => document.getElementById(id);
const form = byId("speaking");
let recorder = null;

function say(state) {
  byId("speaking-state").textContent = state ? form.dataset[state] : "";
  byId("record").classList.toggle("recording", state === "recording");
  byId("record").ariaDisabled = state === "checking";
  for (const id of ["suggest", "listen", "chosen"]) byId(id).disabled = Boolean(state);
}

function clearResult() {
  byId("result").replaceChildren();
  byId("notices").replaceChildren();
  byId("playback").hidden = true;
}

async function record() {
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch {
    byId("instead").open = true;
    notify(isSecureContext ? form.dataset.refused : form.dataset.insecure);
    return null;
  }
  const pieces = [];
  recorder = new MediaRecorder(stream);
  recorder.ondataavailable = (event) => pieces.push(event.data);
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  const limit = setTimeout(() => recorder.stop(), form.dataset.mostSeconds * 1000);
  recorder.start();
  say("recording");
  await stopped;
  clearTimeout(limit);
  for (const track of stream.getTracks()) track.stop();
  return new Blob(pieces, { type: pieces[0]?.type });
}

async function check(sound) {
  say("checking");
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
    say("");
  }
}

// A voice that is not on this device would send the phrase to the browser's maker.
const voice = () =>
  speechSynthesis.getVoices().find((v) => v.localService && v.lang.startsWith(byId("phrase").lang));

function offerListening() {
  const offer = () => (byId("listen").hidden = !voice());
  speechSynthesis.addEventListener("voiceschanged", offer);
  offer();
  byId("listen").addEventListener("click", () => {
    const utterance = new SpeechSynthesisUtterance(byId("phrase").value);
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(utterance, { voice: voice(), rate: 0.85 }));
  });
}

if (form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (recorder?.state === "recording") recorder.stop();
    else attempt(record);
  });
  byId("chosen").addEventListener("change", async ({ target }) => {
    if (form.reportValidity()) await attempt(() => target.files[0]);
    target.value = "";
  });
  form.addEventListener("input", ({ target }) => {
    if (target.id === "phrase") form.querySelectorAll(".about-phrase").forEach((p) => p.remove());
  });
  form.addEventListener("htmx:afterSwap", clearResult);
  if ("speechSynthesis" in window) offerListening();
}
