// Calling a model by plain fetch, and doing without what its server refuses.
// The twin of apps/providers/workarounds.py and plugins/base.py.

import { readEvents, readLines } from "../sessions/events.js";
import { forget, recognise } from "./capabilities.js";
import { tokensNeeded, wasCut, withinContext } from "./context.js";
import { DIALECTS } from "./dialects.js";
import { failureOf } from "./failures.js";
import { cut, Refusal, shipped } from "./shipped.js";

// Some servers leave the reasoning, and so the answer, in <think> tags before a reply.
const THOUGHTS = /^\s*(?:<think>.*?(?:<\/think>\s*|$)|<(?:t(?:h(?:i(?:nk?)?)?)?)?$)/s;
const [MIN_CONTEXT, MAX_CONTEXT] = [8192, 131_072];
const SLOW_START = 10; // times the usual timeout, for Ollama to load the model and read the prompt
const DISCARDED = { refusal: "refusal", invalid: "invalid_answer" };

// The vendor's own words may quote the key, so they stay in this module and are never shown or kept.
class Rejection extends Error {
  constructor(status, words) {
    super();
    this.code = failureOf(status, words);
    this.mentions = (signs) => signs.some((sign) => words.toLowerCase().includes(sign));
  }
}

// Resolves to the whole `{text, finish}`. Rejects with a Refusal, or as `stop` does when it aborts.
export async function generate(route, given, stop, onText = () => {}) {
  const capabilities = await recognise(route);
  const dialect = DIALECTS[capabilities.isOllama ? "ollama" : route.provider];
  const call = fitted(route, given, capabilities);
  const without = new Set(capabilities.workarounds);
  let begun = false;
  for (;;) {
    try {
      const answer = await send(route, dialect, call, without, stop, (text) => {
        begun = true;
        onText(text);
      });
      for (const name of without) capabilities.workarounds.add(name);
      capabilities.context = Math.max(capabilities.context, call.context ?? 0);
      return answer;
    } catch (error) {
      stop.throwIfAborted();
      let { code } = error;
      if (error instanceof Rejection && !begun) {
        if (refusesPictures(error, call)) [code, capabilities.sees] = ["no_pictures", false];
        else if (adjusted(error, dialect, call, without)) continue;
      }
      if (code === "unreachable" || code === "wrong_address") forget(route); // another server may come up there
      throw new Refusal(code, { provider: route.provider });
    }
  }
}

function fitted(route, given, { isOllama, thinks, maxContext = MAX_CONTEXT, context }) {
  const { default_model } = shipped.providers[route.provider];
  const known = Boolean(default_model) && route.model.startsWith(default_model);
  const limit = given.max_tokens + (known || !thinks ? 0 : shipped.limits.headroom_tokens);
  const kept = isOllama && !given.schema ? withinContext(given, maxContext) : given;
  const call = { ...kept, known, limit, messages: alternating(kept.messages) };
  if (!isOllama) return call;
  // Each change of size loads the model again, so it grows by doubling and never shrinks.
  const needed = 2 ** Math.ceil(Math.log2(Math.max(MIN_CONTEXT, tokensNeeded(call) + limit)));
  return { ...call, maxContext, context: Math.min(maxContext, Math.max(context, needed)) };
}

// Changes the next request, if that may help. The error only suggests what to leave out.
function adjusted(error, dialect, call, without) {
  if (error.code === "too_long" && call.context < call.maxContext) {
    call.context = Math.min(call.maxContext, 2 * call.context);
    return true;
  }
  if (!["bad_request", "server_error"].includes(error.code)) return false;
  const left = Object.entries(dialect.workarounds(call)).filter(([name]) => !without.has(name));
  const named = left.find(([, signs]) => error.mentions(signs));
  const guessed = error.code === "bad_request" ? left.find(([name]) => dialect.guesses?.includes(name)) : undefined;
  const [name] = named ?? guessed ?? [];
  if (name) without.add(name);
  return Boolean(name);
}

const refusesPictures = (error, { messages }) =>
  messages.some(({ images }) => images.length) &&
  error.code !== "refusal" &&
  error.mentions(["image", "vision", "multimodal", "multi-modal"]) &&
  error.mentions(["support", "unknown variant", "not a multi", "not allowed", "missing"]);

async function send(route, dialect, call, without, stop, onText) {
  const about = shipped.providers[route.provider];
  const own = new AbortController();
  let timer, response;
  const heard = (patience = 1) => {
    clearTimeout(timer);
    timer = setTimeout(() => own.abort(), about.timeout * 1000 * patience);
  };
  try {
    heard(dialect === DIALECTS.ollama ? SLOW_START : 1);
    const { url, headers, body } = dialect.request(route, call, without);
    response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...headers },
      body: JSON.stringify(body),
      redirect: "manual", // a key goes to its own address and no other
      credentials: "omit",
      signal: AbortSignal.any([stop, own.signal]),
    });
    const { promptTokens, ...answer } = await readAnswer(response, dialect, about, heard, onText);
    if (route.address !== about.base_url && wasCut(call, promptTokens)) throw new Refusal("prompt_cut");
    return answer;
  } catch (error) {
    if (error instanceof Refusal || error instanceof Rejection) throw error;
    throw new Refusal(own.signal.aborted ? "timeout" : response ? "cut_off" : "unreachable");
  } finally {
    clearTimeout(timer);
    own.abort();
  }
}

async function readAnswer(response, dialect, about, heard, onText) {
  if (response.type === "opaqueredirect") throw new Refusal("wrong_address");
  if (!response.ok) throw new Rejection(response.status, await response.text());
  if (response.headers.get("Content-Type")?.includes("html")) throw new Refusal("wrong_address");
  const longest = shipped.limits.reply_characters;
  const answer = { text: "" };
  let said = "";
  for await (const event of (dialect.isLineDelimited ? readLines : readEvents)(response, heard)) {
    const data = event.data ?? event;
    if (data === "[DONE]") break;
    if (!data.startsWith("{")) continue;
    const { status, text, finish, promptTokens } = dialect.read(JSON.parse(data), about);
    if (status) throw new Rejection(status, data);
    if (DISCARDED[finish]) throw new Refusal(DISCARDED[finish]);
    said = cut(said + (text ?? ""), longest);
    Object.assign(answer, { text: said.replace(THOUGHTS, ""), finish: finish || answer.finish, promptTokens });
    if (text && answer.text) onText(answer.text);
    if (said.length >= longest) return { ...answer, finish: "length" };
    if (answer.finish && (promptTokens || !dialect.reportsUsageLast)) break;
  }
  if (!answer.finish) throw new Refusal("cut_off");
  return answer;
}

// The user speaks first and last, the two sides take turns, and no message is empty.
function alternating(messages) {
  const turns = [];
  for (const { role, content, images } of messages.filter((each) => each.content.trim() || each.images.length)) {
    const before = turns.at(-1)?.role === role && turns.pop();
    turns.push(before ? { role, content: `${before.content}\n\n${content}`, images: [...before.images, ...images] } : { role, content, images });
  }
  const filler = { role: "user", content: "…", images: [] };
  if (turns[0]?.role !== "user") turns.unshift(filler);
  if (turns.at(-1).role !== "user") turns.push(filler);
  return turns;
}
