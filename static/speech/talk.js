// A hands-free conversation: read the reply, listen until a pause, transcribe, send, and again.

import { message, show, showError } from "./messages.js";
import { recordUntilPause, withMicrophone } from "./microphone.js";
import { readAloud, stopReading } from "./reading.js";
import { requireRecogniser, transcribe } from "./transcription.js";

const MAX_WORDLESS = 2; // each transcription of mere noise is paid for

// Connects templates/speech/talk.html. `send(text)` resolves with the element of the finished
// reply, or with null to end the talk. `latest()` gives the reply to read first, if any.
export function offerTalk({ send, latest = () => null }) {
  const panel = document.getElementById("talk");
  const button = panel.querySelector("button");
  let talking = null; // an AbortController

  function showState(state) {
    panel.dataset.state = state;
    panel.querySelector("[role=status]").textContent = panel.dataset[state] ?? message(state);
  }

  function stop(state = "") {
    if (!talking) return;
    talking.abort();
    talking = null;
    stopReading();
    button.ariaPressed = "false";
    showState(state);
  }

  async function start() {
    const { signal } = (talking = new AbortController());
    button.ariaPressed = "true";
    let state = "";
    try {
      state = await talk({ send, reply: latest(), lang: panel.dataset.lang, showState, signal });
    } catch (error) {
      showError(error);
    } finally {
      if (!signal.aborted) stop(state);
    }
  }

  button.addEventListener("click", () => (talking ? stop() : start()));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
  document.addEventListener("visibilitychange", () => document.hidden && stop());
  // Another voice button takes over the microphone or the speaker.
  document.addEventListener("click", ({ target }) => target.closest("[data-dictate], [data-listen]") && stop(), true);
  return { stop: () => stop() };
}

async function talk(options) {
  requireRecogniser();
  show(message("destination"));
  const audioContext = new AudioContext(); // here, while the click still permits it
  try {
    return await withMicrophone((stream) => {
      // At once, even while a reply is awaited.
      options.signal.addEventListener("abort", () => stream.getTracks().forEach((track) => track.stop()));
      return takeTurns(() => recordUntilPause(stream, audioContext, options.signal), options);
    });
  } finally {
    audioContext.close();
  }
}

// Resolves with the state to show afterwards.
async function takeTurns(listen, { send, reply, lang, showState, signal }) {
  function enter(state) {
    signal.throwIfAborted();
    showState(state);
  }

  async function hear() {
    for (let tries = 0; tries < MAX_WORDLESS; tries++) {
      enter("listening");
      const sound = await listen();
      if (!sound) break;
      enter("transcribing");
      const text = await transcribe(sound, lang, signal);
      if (text) return text;
    }
    return "";
  }

  do {
    if (reply) {
      enter("reading");
      await readAloud(reply).catch(showError); // with no voice, the reply is still on the screen
    }
    const text = await hear();
    if (!text) return "paused";
    show("");
    enter("sending");
    reply = await send(text);
  } while (reply);
  return "";
}
