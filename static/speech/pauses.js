// Tells from the microphone's loudness when a speaker has finished.

export const TICK_MS = 50;
const PAUSE_MS = 2000; // a learner of a language stops to find words
const WAIT_MS = 30_000;
const MIN_SPEECH_MS = 200; // more than a click
const NOISE_WINDOW_MS = 5000;
const MIN_LEVEL = 0.01;
const ABOVE_NOISE = 3;

export class PauseDetector {
  #levels = [];
  #speech = 0;
  #quiet = 0;

  // `level` is the root mean square of the latest samples, from 0 to 1.
  add(level) {
    this.#levels = [...this.#levels, level].slice(-NOISE_WINDOW_MS / TICK_MS);
    // The room's noise is what remains in the gaps between words.
    const noise = [...this.#levels].sort((a, b) => a - b)[Math.floor(this.#levels.length / 10)];
    if (level > Math.max(MIN_LEVEL, noise * ABOVE_NOISE)) {
      this.#speech += TICK_MS;
      this.#quiet = 0;
    } else {
      this.#quiet += TICK_MS;
      if (!this.heardSpeech && this.#quiet >= PAUSE_MS) this.#speech = 0;
    }
  }

  get heardSpeech() {
    return this.#speech >= MIN_SPEECH_MS;
  }

  get isOver() {
    return this.#quiet >= (this.heardSpeech ? PAUSE_MS : WAIT_MS);
  }
}
