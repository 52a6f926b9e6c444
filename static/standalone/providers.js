// The vendors' streaming APIs by plain fetch. The twin of apps/providers/plugins and errors.py.

import { readEvents } from "../sessions/events.js";
import { cut, Refusal, shipped } from "./shipped.js";

const CACHED = { cache_control: { type: "ephemeral" } };
const TOO_LONG = ["context_length", "context_size", "prompt is too long", "input token count"];
// Some servers leave the reasoning, and so the answer, in <think> tags before a reply.
const THOUGHTS = /^\s*<think>.*?(<\/think>\s*|$)/s;
const bearer = (key) => (key ? { Authorization: `Bearer ${key}` } : {});

// A dialect's `request` gives the path, headers and body; its `read` gives what one event holds.
// `known` says that this is the model whose reasoning we know how to turn off.

const anthropic = {
  request({ model, key }, { system, messages, max_tokens, schema }, known) {
    const turns = messages.map(({ role, content }) => ({ role, content: [{ type: "text", text: content }] }));
    if (!schema && turns.length > 1) Object.assign(turns.at(-1).content[0], CACHED);
    return {
      path: "/v1/messages",
      headers: {
        ...bearer(key),
        "anthropic-version": "2023-06-01",
        "anthropic-dangerous-direct-browser-access": "true",
      },
      body: {
        model,
        max_tokens,
        stream: true,
        messages: turns,
        system: [{ type: "text", text: system, ...CACHED }],
        ...(known && { thinking: { type: "disabled" } }),
        ...(schema && { output_config: { format: { type: "json_schema", schema } } }),
      },
    };
  },
  read: ({ delta, error }, finishes) => ({
    status: error && (shipped.anthropic_statuses[error.type] ?? 500),
    text: delta?.text,
    finish: delta?.stop_reason && (finishes[delta.stop_reason] ?? "stop"),
  }),
};

const compatible = {
  request: (route, call) =>
    chat(route, { ...call, system: call.system + (call.shown ?? "") }, { max_tokens: call.max_tokens }),
  read({ choices, error }, finishes) {
    const { delta, finish_reason: reason } = choices?.[0] ?? {};
    return {
      status: (error || reason === "error") && (Number.isInteger(error?.code) ? error.code : 500),
      text: delta?.content,
      finish: delta?.refusal ? "refusal" : reason && (finishes[reason] ?? "stop"),
    };
  },
};

const openai = {
  request: (route, call, known) =>
    chat(route, call, {
      max_completion_tokens: call.max_tokens,
      store: false,
      ...(known && { reasoning_effort: "none" }),
    }),
  read: compatible.read,
};

function chat({ model, key }, { system, messages, schema }, options) {
  return {
    path: "/chat/completions",
    headers: bearer(key),
    body: {
      model,
      stream: true,
      ...options,
      messages: [{ role: "system", content: system }, ...messages],
      ...(schema && {
        response_format: { type: "json_schema", json_schema: { name: "answer", schema, strict: true } },
      }),
    },
  };
}

const gemini = {
  request: ({ model, key }, { system, messages, max_tokens, schema }, known) => ({
    path: `/v1beta/models/${encodeURIComponent(model.replace(/^models\//, ""))}:streamGenerateContent?alt=sse`,
    headers: { "x-goog-api-key": key },
    body: {
      systemInstruction: { parts: [{ text: system }] },
      contents: messages.map(({ role, content }) => ({
        role: role === "user" ? role : "model",
        parts: [{ text: content }],
      })),
      generationConfig: {
        maxOutputTokens: max_tokens,
        ...(known && { thinkingConfig: { thinkingLevel: "MINIMAL" } }),
        ...(schema && { responseMimeType: "application/json", responseJsonSchema: schema }),
      },
    },
  }),
  read({ candidates, promptFeedback, error }, finishes) {
    const { content, finishReason } = candidates?.[0] ?? {};
    const reason = promptFeedback?.blockReason ?? finishReason;
    return {
      status: error && (error.code ?? 500),
      text: content?.parts?.map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
      finish: reason && (finishes[reason] ?? "refusal"),
    };
  },
};

const DIALECTS = { anthropic, openai, gemini, compatible };

// Resolves to the whole `{text, finish}`. Rejects with a Refusal, or as `stop` does when it aborts.
export async function generate(route, call, stop, onText = () => {}) {
  const own = new AbortController();
  const hangUp = () => own.abort();
  let timer;
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(hangUp, shipped.providers[route.provider].timeout * 1000);
  };
  stop.addEventListener("abort", hangUp);
  let response;
  try {
    stop.throwIfAborted();
    heard();
    response = await post(route, call, own.signal);
    return await readAnswer(route.provider, response, heard, onText);
  } catch (error) {
    stop.throwIfAborted();
    const broken = own.signal.aborted ? "timeout" : response ? "cut_off" : "unreachable";
    throw new Refusal(error instanceof Refusal ? error.code : broken, { provider: route.provider });
  } finally {
    clearTimeout(timer);
    hangUp();
  }
}

function post(route, call, signal) {
  const { default_model } = shipped.providers[route.provider];
  const known = Boolean(default_model) && route.model.startsWith(default_model);
  const max_tokens = call.max_tokens + (known ? 0 : shipped.limits.headroom_tokens);
  const fitted = { ...call, max_tokens, messages: alternating(call.messages) };
  const { path, headers, body } = DIALECTS[route.provider].request(route, fitted, known);
  return fetch(route.address + path, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
    redirect: "manual", // a key goes to its own address and no other
    credentials: "omit",
    signal,
  });
}

async function readAnswer(provider, response, heard, onText) {
  if (response.type === "opaqueredirect") throw new Refusal("wrong_address");
  // The vendor's own words may quote the key, so they are never shown or kept.
  if (!response.ok) throw new Refusal(failureOf(response.status, await response.text()));
  if (response.headers.get("Content-Type")?.includes("html")) throw new Refusal("wrong_address");
  const longest = shipped.limits.reply_characters;
  let said = "";
  for await (const { data } of readEvents(response)) {
    heard();
    if (!data.startsWith("{")) continue;
    const { status, text, finish } = DIALECTS[provider].read(
      JSON.parse(data),
      shipped.providers[provider].finishes,
    );
    if (status) throw new Refusal(failureOf(status, data));
    if (finish === "refusal") throw new Refusal("refusal");
    said = cut(said + (text ?? ""), longest);
    const shown = said.replace(THOUGHTS, "");
    if (text && shown) onText(shown);
    if (finish || said.length >= longest) return { text: shown, finish: finish || "length" };
  }
  throw new Refusal("cut_off");
}

export function failureOf(status, body) {
  const words = body.toLowerCase();
  const says = (...signs) => signs.some((sign) => words.includes(sign));
  if (
    status === 402 ||
    says("insufficient_quota", "credit balance", "credits are depleted", "enable billing")
  )
    return "no_credit";
  if (says("model_not_found") || (status === 404 && says("model"))) return "unknown_model";
  if ([401, 403].includes(status) || says("api_key_invalid", "api key not valid"))
    return "bad_key";
  if ([404, 405].includes(status) || (status >= 300 && status < 400)) return "wrong_address";
  if (status === 429) return "rate_limit";
  if ([408, 504].includes(status)) return "timeout";
  if (status === 413 || says(...TOO_LONG)) return "too_long";
  if (says("content_policy", "content_filter", "invalid_prompt")) return "refusal";
  return status >= 400 && status < 500 ? "bad_request" : "server_error";
}

// The user speaks first and last, the two sides take turns, and no message is empty.
function alternating(messages) {
  const turns = [];
  for (const { role, content } of messages.filter((message) => message.content.trim())) {
    if (turns.at(-1)?.role === role) turns.at(-1).content += `\n\n${content}`;
    else turns.push({ role, content });
  }
  if (turns[0]?.role !== "user") turns.unshift({ role: "user", content: "…" });
  if (turns.at(-1).role !== "user") turns.push({ role: "user", content: "…" });
  return turns;
}
