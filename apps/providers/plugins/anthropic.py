"""Anthropic's Messages API."""

from base64 import b64encode
from typing import Any

from apps.providers import schemas
from apps.providers.plugins.base import Pieces, Vendor, alternating
from apps.providers.plugins.wire import ErrorEvent, Reader, Wire
from apps.providers.types import Finish, Message, Provider, Request, Usage
from apps.providers.workarounds import Workaround

FINISHES = {
    "max_tokens": Finish.LENGTH,
    "model_context_window_exceeded": Finish.LENGTH,
    "refusal": Finish.REFUSAL,
    "schema_enforcement_failed": Finish.INVALID,
}
STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
CACHED = {"cache_control": {"type": "ephemeral"}}


class MessagesReader(Reader):
    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def read(self, event: dict[str, Any]) -> str | None:
        match event.get("type"):
            case "content_block_delta":
                return event["delta"].get("text", "")
            case "message_start":
                self._count(event["message"].get("usage"))
            case "message_delta":
                self._count(event.get("usage"))
                if reason := event["delta"].get("stop_reason"):
                    self.finish = FINISHES.get(reason, Finish.STOP)
            case "error":
                raise ErrorEvent(STATUSES.get(event["error"].get("type"), 500), event["error"])
        return None

    def _count(self, usage: dict[str, Any] | None) -> None:
        """Counts are running totals, and a later event may leave some out."""
        if not usage:
            return
        self._counts |= {kind: count for kind, count in usage.items() if isinstance(count, int)}
        self.usage = Usage(
            input=self._counts.get("input_tokens", 0),
            output=self._counts.get("output_tokens", 0),
            cache_read=self._counts.get("cache_read_input_tokens", 0),
            cache_write=self._counts.get("cache_creation_input_tokens", 0),
        )


def _message(message: Message) -> dict[str, Any]:
    jpeg = {"type": "base64", "media_type": "image/jpeg"}
    blocks: list[dict[str, Any]] = [
        {"type": "image", "source": jpeg | {"data": b64encode(image).decode()}}
        for image in message.images
    ]
    if message.content.strip():
        blocks.append({"type": "text", "text": message.content})
    return {"role": message.role, "content": blocks}


class Anthropic(Vendor):
    about = Provider(
        "anthropic",
        "Anthropic",
        "claude-",
        "claude-haiku-5-5",
        "https://api.anthropic.com",
        key_page="https://console.anthropic.com/settings/keys",
        key_prefix="sk-ant-",
    )

    def build_client(self) -> Wire:
        import anthropic

        return Wire(anthropic, anthropic.AsyncAnthropic, open_telemetry=False)

    def workarounds(self, request: Request) -> list[Workaround]:
        formats = [Workaround("format", ("output_config", "output format", "structured output"))]
        return [Workaround("thinking", ("thinking",)), *(formats if request.schema else [])]

    def send(self, request: Request, without: frozenset[str]) -> Pieces:
        system = request.system
        messages = [_message(message) for message in alternating(request.messages)]
        body: dict[str, Any] = {
            "model": request.route.model,
            "max_tokens": self.token_limit(request.route, request.max_tokens),
            "messages": messages,
            "stream": True,
        }
        if self.knows(request.route) and "thinking" not in without:
            body["thinking"] = {"type": "disabled"}
        if request.schema:
            schema = schemas.adapt(request.schema)
            if schemas.is_closed(schema) and "format" not in without:
                body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
            else:
                system = schemas.shown_in(system, schema)
        elif len(messages) > 1:
            # Writing to the cache costs extra, so only what comes again is marked: the system
            # prompt, and a conversation but for its last message, which is only for this turn.
            messages[-2]["content"][-1] |= CACHED
        if system.strip():
            body["system"] = [{"type": "text", "text": system, **CACHED}]
        return self.client.stream(request, "/v1/messages", body, MessagesReader())
