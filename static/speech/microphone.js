// Recording, until a button is pressed or the speaker pauses.

import { message, VoiceError } from "./messages.js";
import { PauseDetector, TICK_MS } from "./pauses.js";

// Runs `use(stream)` and always turns the microphone off afterwards.
export async function withMicrophone(use) {
  if (!isSecureContext) throw new VoiceError(message("insecure"));
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch (error) {
    const isMissing = error.name === "NotFoundError" || !navigator.mediaDevices;
    throw new VoiceError(message(isMissing ? "noMicrophone" : "microphoneRefused"));
  }
  try {
    return await use(stream);
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

// The sound, as a Blob, once `signal` aborts or the time is up.
export async function record(stream, signal, seconds = message("maxSeconds")) {
  if (!stream.active) throw new VoiceError(message("noMicrophone"));
  const recorder = new MediaRecorder(stream);
  const pieces = [];
  const stop = () => recorder.state === "recording" && recorder.stop();
  recorder.ondataavailable = (event) => pieces.push(event.data);
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  const limit = setTimeout(stop, seconds * 1000);
  recorder.start();
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  await stopped;
  clearTimeout(limit);
  return new Blob(pieces, { type: pieces[0]?.type });
}

// The sound up to the speaker's first long pause, or null if nobody spoke.
export async function recordUntilPause(stream, audioContext, signal) {
  const source = audioContext.createMediaStreamSource(stream);
  const analyser = source.connect(audioContext.createAnalyser());
  const samples = new Float32Array(analyser.fftSize);
  const detector = new PauseDetector();
  const end = new AbortController();
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    detector.add(Math.hypot(...samples) / Math.sqrt(samples.length));
    if (detector.isOver || signal.aborted) end.abort();
  }, TICK_MS);
  try {
    const sound = await record(stream, end.signal);
    signal.throwIfAborted();
    return detector.heardSpeech ? sound : null;
  } finally {
    clearInterval(timer);
    source.disconnect();
  }
}
