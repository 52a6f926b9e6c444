"""Chat Completions: OpenAI itself, and any server that speaks like it."""

from base64 import b64encode
from collections.abc import Awaitable
from decimal import Decimal
from typing import Any, cast

from django.utils.translation import gettext_lazy as _

from apps.providers import schemas
from apps.providers.context import was_cut
from apps.providers.hooks import hookimpl
from apps.providers.plugins.base import Pieces, Vendor, alternating
from apps.providers.plugins.wire import ErrorEvent, Reader, Wire
from apps.providers.types import Finish, Message, Provider, Request, Result, Route, Usage
from apps.providers.workarounds import Workaround

TRANSCRIPTION_MODEL = "gpt-transcribe"
MAX_REPORTED_COST = 10_000  # dollars a call; more is some other unit, or a fault
THINK, THOUGHT = "<think>", "</think>"
FINISHES = {"length": Finish.LENGTH, "content_filter": Finish.REFUSAL}
# OpenAI tells a recording's format from its file name.
EXTENSIONS = {"mpeg": "mp3", "x-wav": "wav", "wave": "wav", "x-m4a": "m4a", "x-flac": "flac"}


class ChatReader(Reader):
    refused = False
    _opening: str | None = ""  # held back for as long as it may be thoughts

    def __init__(self, may_be_cut: Request | None = None) -> None:
        """Pass the request if the server might drop part of it without an error."""
        self._may_be_cut = may_be_cut

    def result(self, text: str) -> Result:
        if self._may_be_cut and was_cut(self._may_be_cut, self.usage):
            self.finish = Finish.PROMPT_CUT
        return super().result(text)

    def read(self, event: dict[str, Any]) -> str | None:
        if error := event.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise ErrorEvent(code if isinstance(code, int) else 500, error)
        if usage := event.get("usage"):
            self.usage = _usage(usage)
            self.cost_usd = _reported_cost(usage)
        if not (choices := event.get("choices")):
            return None
        delta = choices[0].get("delta") or {}
        if delta.get("refusal"):
            self.refused = True
        if reason := choices[0].get("finish_reason"):
            if reason == "error":
                raise ErrorEvent(500, reason)
            self.finish = Finish.REFUSAL if self.refused else FINISHES.get(reason, Finish.STOP)
        content = delta.get("content") or ""
        text = content if isinstance(content, str) else _text_of_parts(content)
        if text or (self.finish and self._opening):
            return self._past_thoughts(text)
        return "" if content or delta.get("reasoning_content") or delta.get("reasoning") else None

    def _past_thoughts(self, text: str) -> str:
        """Some servers leave the reasoning, and so the answer, in <think> tags before a reply."""
        if self._opening is None:
            return text
        held = self._opening + text
        if (bare := held.lstrip()).startswith(THINK):
            said = bare.partition(THOUGHT)[2].lstrip()
            held = THINK + (THOUGHT if THOUGHT in bare else bare[-len(THOUGHT) :])
        else:
            said = "" if THINK.startswith(bare) and not self.finish else held
        self._opening = None if said else held
        return said


def _text_of_parts(parts: list[dict[str, Any]]) -> str:
    """Mistral's reasoning models send a list, with their thoughts in parts of another type."""
    return "".join(part.get("text") or "" for part in parts if part.get("type") == "text")


def _reported_cost(usage: dict[str, Any]) -> Decimal | None:
    """OpenRouter's. With a vendor's key stored there, `cost` is only OpenRouter's fee."""
    amounts = [usage.get("cost")]
    if usage.get("is_byok"):
        amounts.append((usage.get("cost_details") or {}).get("upstream_inference_cost"))
    if all(isinstance(each, int | float) and 0 <= each < MAX_REPORTED_COST for each in amounts):
        return sum((Decimal(str(each)) for each in amounts), Decimal(0))
    return None


def _usage(usage: dict[str, Any]) -> Usage:
    prompt = usage.get("prompt_tokens_details") or {}
    read, written = prompt.get("cached_tokens") or 0, prompt.get("cache_write_tokens") or 0
    reasoning = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    return Usage(
        input=max((usage.get("prompt_tokens") or 0) - read - written, 0),
        output=max((usage.get("completion_tokens") or 0) - reasoning, 0),
        cache_read=read,
        cache_write=written,
        reasoning=reasoning,
    )


def _message(message: Message) -> dict[str, Any]:
    if not message.images:
        return {"role": message.role, "content": message.content}
    urls = [f"data:image/jpeg;base64,{b64encode(image).decode()}" for image in message.images]
    images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return {"role": message.role, "content": [*images, {"type": "text", "text": message.content}]}


class ChatCompletions(Vendor):
    constraints: tuple[str, ...] = schemas.RANGES
    shows_schema_to_model = False
    limit_names = ("max_tokens", "max_completion_tokens")  # the usual one first

    def build_client(self) -> Wire:
        import openai

        return Wire(openai, openai.AsyncOpenAI)

    def workarounds(self, request: Request) -> list[Workaround]:
        options = ("stream_options", "reasoning_effort", "store")
        signs, guess = ("response_format", "json", "schema"), self.about.needs_address
        formats = [Workaround(name, signs, guess) for name in ("json_schema", "json_object")]
        return [
            Workaround("limit_name", ("max_completion_tokens",)),
            *(Workaround(name, (name,)) for name in options),
            *([] if self.knows(request.route) else [Workaround("headroom", ("max_tokens",))]),
            *(formats if request.schema else []),
        ]

    def options(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        limit = self.token_limit(request.route, request.max_tokens)
        name = self.limit_names["limit_name" in without]
        return {
            name: request.max_tokens if "headroom" in without else limit,
            "stream_options": {"include_usage": True},
        }

    def send(self, request: Request, without: frozenset[str]) -> Pieces:
        system, options = request.system, self.options(request, without)
        body = {name: value for name, value in options.items() if name not in without}
        if request.schema:
            schema = schemas.adapt(request.schema, self.constraints)
            if "json_schema" not in without:
                form = {"name": "answer", "schema": schema, "strict": schemas.is_closed(schema)}
                body["response_format"] = {"type": "json_schema", "json_schema": form}
            elif "json_object" not in without:
                body["response_format"] = {"type": "json_object"}
            if "json_schema" in without or not self.shows_schema_to_model:
                system = schemas.shown_in(system, schema)
        opening = [{"role": "system", "content": system}] if system else []
        body |= {
            "model": self.about.short_name(request.route.model),
            "stream": True,
            "messages": opening + [_message(m) for m in alternating(request.messages)],
        }
        reader = ChatReader(None if request.route.base_url == self.about.base_url else request)
        return self.client.stream(request, "/chat/completions", body, reader)


class Compatible(ChatCompletions):
    about = Provider(
        "compatible",
        cast(str, _("Model server")),
        "compatible/",
        needs_key=False,
        needs_address=True,
    )


class OpenAI(ChatCompletions):
    about = Provider(
        "openai",
        "OpenAI",
        "gpt-",
        "gpt-6-luna",
        "https://api.openai.com/v1",
        key_page="https://platform.openai.com/api-keys",
        key_prefix="sk-proj-",
    )
    shows_schema_to_model = True
    limit_names = ("max_completion_tokens", "max_tokens")

    def options(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        options = super().options(request, without) | {"store": False}
        return {**options, "reasoning_effort": "none"} if self.knows(request.route) else options

    @hookimpl
    def ai_transcribe(
        self, route: Route, audio: bytes, mime: str, language: str
    ) -> Awaitable[Result] | None:
        if route.provider != self.about.name:
            return None
        return self._transcribe(route, audio, mime, language)

    async def _transcribe(self, route: Route, audio: bytes, mime: str, language: str) -> Result:
        import httpx2

        await self.ready()
        wire = self.client
        mime = mime.partition(";")[0].strip()
        kind = mime.rpartition("/")[2]
        with wire.failures(route.provider):
            response = await wire.signed(route.api_key, route.base_url).post(
                "/audio/transcriptions",
                body={"model": route.model} | ({"languages": [language]} if language else {}),
                files=[("file", (f"speech.{EXTENSIONS.get(kind, kind)}", audio, mime))],
                options={"headers": {"Content-Type": "multipart/form-data"}},
                cast_to=httpx2.Response,
            )
        answer = response.json()
        usage = answer.get("usage") or {}
        tokens = Usage(usage.get("input_tokens", 0), usage.get("output_tokens", 0))
        return Result(answer["text"], Finish.STOP, tokens if tokens.total else None)
