// What an HTTP status means, given the vendor's own words. The twin of apps/providers/errors.py.

const TOO_LONG = new RegExp(
  "context[ _](length|size|window|limit|overflow)|(prompt|input) is too long|input token count" +
    "|maximum (context|prompt length|model length)|reduce the length|too many (input )?tokens",
);
const SPEND_LIMIT = /(spend|spending|usage|hard)[ _](limit|cap)|key limit exceeded|budget[ _\w]* exceeded/;

export function failureOf(status, body) {
  const words = body.toLowerCase();
  const says = (...signs) => signs.some((sign) => words.includes(sign));
  if (
    status === 402 ||
    says("insufficient_quota", "credit balance", "credits are depleted", "enable billing")
  )
    return "no_credit";
  if (SPEND_LIMIT.test(words)) return "spend_limit";
  if (says("model_not_found") || (status === 404 && says("model"))) return "unknown_model";
  if ([401, 403].includes(status) || says("api_key_invalid", "api key not valid"))
    return "bad_key";
  if ([404, 405].includes(status) || (status >= 300 && status < 400)) return "wrong_address";
  if (status === 429) return "rate_limit";
  if ([408, 504].includes(status)) return "timeout";
  if (status === 413 || TOO_LONG.test(words)) return "too_long";
  if (says("content_policy", "content_filter", "invalid_prompt")) return "refusal";
  return status >= 400 && status < 500 ? "bad_request" : "server_error";
}
