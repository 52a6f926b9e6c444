// The vendors' streaming APIs. The twin of apps/providers/plugins.
//
// `request` gives the address, headers and body. `read` gives what one event holds. `workarounds`
// maps each option that a server may refuse to what its error mentions; `without` holds those in
// force. `known` says that this is the model whose reasoning we know how to turn off.

import { bearer, ollamaRoot } from "./capabilities.js";

const CACHED = { cache_control: { type: "ephemeral" } };
const base64 = (image) => image.slice(image.indexOf(",") + 1);

const anthropic = {
  workarounds: ({ schema }) => ({
    thinking: ["thinking"],
    ...(schema && { format: ["output_config", "output format", "structured output"] }),
  }),
  request({ address, model, key }, { system, shown, messages, limit, schema, known }, without) {
    const turns = messages.map(({ role, content, images }) => ({
      role,
      content: [
        ...images.map((image) => ({ type: "image", source: { type: "base64", media_type: "image/jpeg", data: base64(image) } })),
        ...(content.trim() ? [{ type: "text", text: content }] : []),
      ],
    }));
    // The last message ends with the app's note, which the next request will not repeat.
    if (!schema && turns.length > 1) Object.assign(turns.at(-2).content.at(-1), CACHED);
    const isEnforced = schema && !without.has("format");
    return {
      url: `${address}/v1/messages`,
      headers: { ...bearer(key), "anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true" },
      body: {
        model,
        max_tokens: limit,
        stream: true,
        messages: turns,
        system: [{ type: "text", text: schema && !isEnforced ? system + shown : system, ...CACHED }],
        ...(known && !without.has("thinking") && { thinking: { type: "disabled" } }),
        ...(isEnforced && { output_config: { format: { type: "json_schema", schema } } }),
      },
    };
  },
  read: ({ delta, error }, { finishes, statuses }) => ({
    status: error && (statuses[error.type] ?? 500),
    text: delta?.text,
    finish: delta?.stop_reason && (finishes[delta.stop_reason] ?? "stop"),
  }),
};

function chatMessage({ role, content, images }) {
  const pictures = images.map((url) => ({ type: "image_url", image_url: { url } }));
  return { role, content: images.length ? [...pictures, { type: "text", text: content }] : content };
}

const chatCompletions = (isOpenAI) => ({
  reportsUsageLast: true,
  guesses: isOpenAI ? [] : ["json_schema", "json_object"], // refused in too many words to list
  workarounds: ({ schema, known }) => ({
    limit_name: ["max_completion_tokens"],
    ...Object.fromEntries(["stream_options", "reasoning_effort", "store"].map((name) => [name, [name]])),
    ...(!known && { headroom: ["max_tokens"] }),
    ...(schema && { json_schema: ["response_format", "json", "schema"], json_object: ["response_format", "json", "schema"] }),
  }),
  request({ address, model, key }, { system, shown, messages, max_tokens, limit, schema, known }, without) {
    const options = {
      [isOpenAI === without.has("limit_name") ? "max_tokens" : "max_completion_tokens"]: without.has("headroom") ? max_tokens : limit,
      stream_options: { include_usage: true },
      ...(isOpenAI && { store: false, ...(known && { reasoning_effort: "none" }) }),
    };
    for (const name of without) delete options[name];
    const formats = [{ type: "json_schema", json_schema: { name: "answer", schema, strict: true } }, { type: "json_object" }];
    const showsSchema = schema && (!isOpenAI || without.has("json_schema"));
    return {
      url: `${address}/chat/completions`,
      headers: bearer(key),
      body: {
        model,
        stream: true,
        ...options,
        messages: [{ role: "system", content: showsSchema ? system + shown : system }, ...messages.map(chatMessage)],
        response_format: schema && formats.find(({ type }) => !without.has(type)),
      },
    };
  },
  read({ choices, error, usage }, { finishes }) {
    const { delta, finish_reason: reason } = choices?.[0] ?? {};
    // Mistral's reasoning models send a list, with their thoughts in parts of another type.
    const parts = Array.isArray(delta?.content) ? delta.content : [{ type: "text", text: delta?.content }];
    return {
      status: (error || reason === "error") && (Number.isInteger(error?.code) ? error.code : 500),
      text: parts.map((part) => (part.type === "text" ? part.text : "")).join(""),
      finish: delta?.refusal ? "refusal" : reason && (finishes[reason] ?? "stop"),
      promptTokens: usage?.prompt_tokens,
    };
  },
});

const gemini = {
  workarounds: ({ schema }) => ({ thinking: ["thinking"], ...(schema && { format: ["schema", "json mode"] }) }),
  request: ({ address, model, key }, { system, shown, messages, limit, schema, known }, without) => ({
    url: `${address}/v1beta/models/${encodeURIComponent(model.replace(/^models\//, ""))}:streamGenerateContent?alt=sse`,
    headers: { "x-goog-api-key": key },
    body: {
      systemInstruction: { parts: [{ text: schema && without.has("format") ? system + shown : system }] },
      contents: messages.map(({ role, content, images }) => ({
        role: role === "user" ? role : "model",
        parts: [
          ...images.map((image) => ({ inlineData: { mimeType: "image/jpeg", data: base64(image) } })),
          ...(content.trim() ? [{ text: content }] : []),
        ],
      })),
      generationConfig: {
        maxOutputTokens: limit,
        ...(known && !without.has("thinking") && { thinkingConfig: { thinkingLevel: "MINIMAL" } }),
        ...(schema && !without.has("format") && { responseMimeType: "application/json", responseJsonSchema: schema }),
      },
    },
  }),
  read({ candidates, promptFeedback, error }, { finishes }) {
    const { content, finishReason } = candidates?.[0] ?? {};
    const reason = promptFeedback?.blockReason ?? finishReason;
    return {
      status: error && (error.code ?? 500),
      text: content?.parts?.map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
      finish: reason && (finishes[reason] ?? "refusal"),
    };
  },
};

// Ollama's own API. Its Chat Completions takes no context size, and cuts prompts in silence.
const ollama = {
  isLineDelimited: true,
  workarounds: () => ({ think: ["think"], format: ["format", "schema"] }),
  request: ({ address, model, key }, { system, shown = "", messages, limit, context, schema }, without) => ({
    url: `${ollamaRoot(address)}/api/chat`,
    headers: bearer(key),
    body: {
      model,
      options: { num_ctx: context, num_predict: limit },
      stream: true,
      truncate: false, // an error, and not a cut prompt, when the context is too small
      shift: false,
      ...(!without.has("think") && { think: false }),
      format: schema && (without.has("format") ? "json" : schema),
      messages: [
        { role: "system", content: system + shown },
        ...messages.map(({ role, content, images }) => ({ role, content, ...(images.length && { images: images.map(base64) }) })),
      ],
    },
  }),
  read: ({ message, error, done, done_reason, prompt_eval_count }) => ({
    status: error && 500,
    text: message?.content,
    finish: done && (done_reason === "length" ? "length" : "stop"),
    promptTokens: prompt_eval_count,
  }),
};

export const DIALECTS = { anthropic, openai: chatCompletions(true), compatible: chatCompletions(false), gemini, ollama };
