// The first part of a turn: the evaluator's verdict. The twin of apps/sessions/check.py.

import { evaluatorAgain, evaluatorCall } from "./prompting.js";
import { acceptsTheAnswer, readVerdict } from "./verdict.js";

// `ask` gives a call's whole text, or null. The result is a verdict, "unreadable" or "failed".
// A verdict is trusted unless arithmetic disputes it.
export async function checkMessage(lesson, ask) {
  const [call, message] = [evaluatorCall(lesson), lesson.history.at(-1)];
  const isDisputed = (verdict) =>
    acceptsTheAnswer(verdict) && !message.images.length && provablyDiffers(verdict.expected, message.content);
  const text = await ask(call);
  if (text === null) return { result: "failed", trusted: false };
  const verdict = readVerdict(text);
  if (verdict && (verdict.concern !== "none" || !isDisputed(verdict))) return { result: verdict, trusted: true };

  const problem = verdict ? { differs: { expected: verdict.expected, answer: message.content } } : "no_verdict";
  const again = await ask(evaluatorAgain(call, text, problem));
  const final = readVerdict(again ?? "");
  if (final) return { result: final, trusted: !isDisputed(final) };
  return { result: verdict || again === null ? "failed" : "unreadable", trusted: false };
}

// Whole numbers and fractions only. The server also compares decimals, units and algebra.
export function provablyDiffers(expected, answer) {
  const [first, second] = [expected, answer].map((text) => {
    const plain = text.trim().replace(/^\$(.*)\$$/, "$1").replace(/\\d?frac\{(\d+)\}\{(\d+)\}/, "$1/$2");
    const [, top, bottom = 1] = plain.replace("−", "-").match(/^(-?\d{1,30})(?: ?\/ ?([1-9]\d{0,30}))?$/) ?? [];
    return top && [BigInt(top), BigInt(bottom)];
  });
  return Boolean(first && second) && first[0] * second[1] !== second[0] * first[1];
}
