"""Each vendor's wire format: how it reads a request, streams an answer and refuses."""

import json
from base64 import b64decode, urlsafe_b64decode

from tests.support.scripts import Recorded


def event(data, name=None):
    return ((f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n").encode()


def bearer(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def text_of(parts):
    return "".join(part.get("text", "") for part in parts)


class OpenAI:
    FAILURES = {
        "bad_key": (401, "invalid_request_error", "invalid_api_key", "Incorrect API key: {key}"),
        "no_credit": (429, "insufficient_quota", "insufficient_quota", "You exceeded your quota."),
        "rate_limit": (429, "requests", "rate_limit_exceeded", "Rate limit reached."),
        "unknown_model": (404, "invalid_request_error", "model_not_found", "No such model."),
    }

    def __init__(self, request, body):
        turns = [(m["role"], blocks(m["content"])) for m in body["messages"]]
        urls = [p["image_url"]["url"] for _, parts in turns for p in parts if "image_url" in p]
        self.asked = Recorded(
            model=body["model"],
            key=bearer(request),
            system="".join(text_of(p) for role, p in turns if role in ("system", "developer")),
            messages=[
                {"role": role, "content": text_of(parts)}
                for role, parts in turns
                if role in ("user", "assistant")
            ],
            schema=body.get("response_format", {}).get("json_schema", {}).get("schema"),
            images=[b64decode(url.partition(",")[2]) for url in urls],
            max_tokens=body.get("max_completion_tokens") or body.get("max_tokens"),
        )
        self.streams = body.get("stream", False)

    @classmethod
    def error(cls, answer, key):
        other = (answer.status or 500, "server_error", None, "The server had an error.")
        status, kind, code, message = cls.FAILURES.get(answer.failure, other)
        return status, {"error": {"message": message.format(key=key), "type": kind, "code": code}}

    def _chunk(self, delta=None, finish=None, **more):
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1}
        return event({**head, "model": self.asked.model, "choices": choices, **more})

    def _usage(self, usage):
        cached = {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_write}
        return {
            "prompt_tokens": usage.input + usage.cache_read + usage.cache_write,
            "completion_tokens": usage.output + usage.reasoning,
            "total_tokens": usage.total,
            "prompt_tokens_details": cached,
            "completion_tokens_details": {"reasoning_tokens": usage.reasoning},
        }

    def opening(self, usage):
        return self._chunk({"role": "assistant", "content": ""})

    def piece(self, text):
        return self._chunk({"content": text})

    def closing(self, finish, usage):
        refusal = self._chunk({"refusal": "I cannot help."}) if finish == "refusal" else b""
        last = self._chunk({}, "length" if finish == "length" else "stop")
        wanted = usage and self.asked.body.get("stream_options", {}).get("include_usage")
        counts = self._chunk(usage=self._usage(usage)) if wanted else b""
        return refusal + last + counts + b"data: [DONE]\n\n"

    def whole(self, text, finish, usage):
        message = {"role": "assistant", "content": text}
        reason = {"refusal": "content_filter"}.get(finish, finish)
        choices = [{"index": 0, "message": message, "finish_reason": reason}]
        return {"choices": choices, "usage": usage and self._usage(usage)}


class Anthropic:
    FAILURES = {
        "bad_key": (401, "authentication_error", "invalid key {key}"),
        "no_credit": (402, "billing_error", "There is an issue with your billing."),
        "rate_limit": (429, "rate_limit_error", "Your account has hit a rate limit."),
        "unknown_model": (404, "not_found_error", "model: unknown"),
    }
    FINISHES = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}
    FINISHES["invalid"] = "schema_enforcement_failed"

    def __init__(self, request, body):
        turns = [(m["role"], blocks(m["content"])) for m in body["messages"]]
        self.asked = Recorded(
            model=body["model"],
            key=bearer(request) or request.headers.get("x-api-key", ""),
            system=text_of(blocks(body.get("system", ""))),
            messages=[{"role": role, "content": text_of(parts)} for role, parts in turns],
            schema=body.get("output_config", {}).get("format", {}).get("schema"),
            images=[b64decode(p["source"]["data"]) for _, ps in turns for p in ps if "source" in p],
            max_tokens=body["max_tokens"],
        )
        self.streams = body.get("stream", False)

    @classmethod
    def error(cls, answer, key):
        other = (answer.status or 529, "api_error", "Internal server error")
        status, kind, message = cls.FAILURES.get(answer.failure, other)
        error = {"type": kind, "message": message.format(key=key)}
        return status, {"type": "error", "error": error}

    def _event(self, kind, **data):
        return event({"type": kind, **data}, kind)

    def _message(self, usage, **more):
        counts = usage and {
            "input_tokens": usage.input,
            "cache_read_input_tokens": usage.cache_read,
            "cache_creation_input_tokens": usage.cache_write,
            "output_tokens": 1,
        }
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": self.asked.model}
        return {**head, "content": [], "usage": counts, **more}

    def opening(self, usage):
        return (
            self._event("message_start", message=self._message(usage))
            + self._event("content_block_start", index=0, content_block=blocks("")[0])
            + self._event("ping")
        )

    def piece(self, text):
        delta = {"type": "text_delta", "text": text}
        return self._event("content_block_delta", index=0, delta=delta)

    def closing(self, finish, usage):
        counts = usage and {"output_tokens": usage.output + usage.reasoning}
        delta = {"stop_reason": self.FINISHES[finish]}
        return (
            self._event("content_block_stop", index=0)
            + self._event("message_delta", delta=delta, usage=counts)
            + self._event("message_stop")
        )

    def whole(self, text, finish, usage):
        message = self._message(usage, content=blocks(text), stop_reason=self.FINISHES[finish])
        if usage:
            message["usage"]["output_tokens"] = usage.output + usage.reasoning
        return message


class Gemini:
    FAILURES = {
        "bad_key": (400, "INVALID_ARGUMENT", "API key not valid: {key}"),
        "no_credit": (429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."),
        "rate_limit": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
        "unknown_model": (404, "NOT_FOUND", "models/unknown is not found for API version v1beta"),
    }
    FINISHES = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}

    def __init__(self, request, body):
        config = body.get("generationConfig", {})
        parts = [part for content in body["contents"] for part in content["parts"]]
        self.asked = Recorded(
            model=request.match_info["model"],
            key=request.headers.get("x-goog-api-key") or request.query.get("key", ""),
            system=text_of(body.get("systemInstruction", {}).get("parts", [])),
            messages=[
                {
                    "role": "assistant" if content.get("role") == "model" else "user",
                    "content": text_of(content["parts"]),
                }
                for content in body["contents"]
            ],
            schema=config.get("responseJsonSchema") or config.get("responseSchema"),
            images=[urlsafe_b64decode(p["inlineData"]["data"]) for p in parts if "inlineData" in p],
            max_tokens=config.get("maxOutputTokens"),
        )
        self.streams = request.match_info["verb"] == "streamGenerateContent"

    @classmethod
    def error(cls, answer, key):
        other = (answer.status or 500, "INTERNAL", "An internal error has occurred.")
        code, status, message = cls.FAILURES.get(answer.failure, other)
        rpc, details = "type.googleapis.com/google.rpc.", []
        if answer.failure == "bad_key":
            details.append({"@type": rpc + "ErrorInfo", "reason": "API_KEY_INVALID"})
        if isinstance(answer.retry_after, int | float):
            details.append({"@type": rpc + "RetryInfo", "retryDelay": f"{answer.retry_after}s"})
        error = {"code": code, "message": message.format(key=key), "status": status}
        return code, {"error": {**error, "details": details}}

    def opening(self, usage):
        return b""

    def piece(self, text):
        return event({"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}}]})

    def closing(self, finish, usage):
        return event(self.whole("", finish, usage))

    def whole(self, text, finish, usage):
        content = {"role": "model", "parts": [{"text": text}]}
        answer = {"candidates": [{"content": content, "finishReason": self.FINISHES[finish]}]}
        if usage:
            answer["usageMetadata"] = {
                "promptTokenCount": usage.input + usage.cache_read + usage.cache_write,
                "cachedContentTokenCount": usage.cache_read,
                "candidatesTokenCount": usage.output,
                "thoughtsTokenCount": usage.reasoning,
                "totalTokenCount": usage.total,
            }
        return answer
