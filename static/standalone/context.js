// Whether a prompt fits a model's context, judged without its tokenizer.
// The twin of apps/providers/context.py.

const [BYTES_PER_TOKEN, TOKENS_PER_IMAGE, TOKENS_PER_MESSAGE] = [3, 3000, 7];
const MIN_CUT_TOKENS = 1024; // a lower count is a placeholder, or leaves out a cache
// Tokenizers split text about like this first, and never join two of the pieces.
const PIECES = /[^\p{L}\p{N}_\s]?[\p{L}_]+|\p{N}{1,3}|[^\p{L}\p{N}_\s]+/gu;

// A digit or a sign can be a token by itself.
function tokens(text) {
  const signs = text.replace(/[a-zA-Z ]|[^\0-\x7f]/g, "").length;
  return signs + Math.floor((new TextEncoder().encode(text).length - signs) / BYTES_PER_TOKEN);
}

const messageTokens = ({ content, images }) => tokens(content) + TOKENS_PER_MESSAGE + TOKENS_PER_IMAGE * images.length;

export const tokensNeeded = ({ system, shown = "", messages }) =>
  messages.reduce((sum, message) => sum + messageTokens(message), tokens(system + shown));

// The call without its oldest messages, if the model has no room for them.
export function withinContext(call, context) {
  let room = context - call.max_tokens - tokensNeeded({ ...call, messages: [] });
  const tooOld = call.messages.findLastIndex((message) => (room -= messageTokens(message)) < 0);
  return { ...call, messages: call.messages.slice(Math.min(tooOld + 1, call.messages.length - 1)) };
}

// Whether the server says that it read fewer tokens than any tokenizer makes of the prompt.
export function wasCut({ system, messages }, read) {
  const text = [system, ...messages.map(({ content }) => content)].join(" ");
  return read >= MIN_CUT_TOKENS && read * 4 < text.length && read < 0.9 * text.match(PIECES).length;
}
