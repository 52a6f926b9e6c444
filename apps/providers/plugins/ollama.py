"""Ollama's own API. Its Chat Completions takes no context size, and cuts prompts in silence."""

import asyncio
import time
from base64 import b64encode
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

from django.conf import settings

from apps.providers import capabilities, schemas
from apps.providers.context import tokens_needed, within_context
from apps.providers.errors import Failure, ProviderError
from apps.providers.ollama import api_root
from apps.providers.plugins.base import HEADROOM, Pieces, alternating, signs_of_life
from apps.providers.plugins.openai import ChatReader, Compatible
from apps.providers.plugins.wire import ErrorEvent
from apps.providers.types import Finish, Message, Request, Usage
from apps.providers.workarounds import Workaround

MIN_CONTEXT = 8192
MAX_CONTEXT = 131_072  # for a model that does not state its own
SLOW_START = 10  # times the usual timeout, to load the model and read the prompt


class OllamaReader(ChatReader):
    def payload(self, line: bytes) -> bytes | None:
        return line if line.startswith(b"{") else None

    def is_last(self, line: bytes) -> bool:
        return True

    def read(self, event: dict[str, Any]) -> str | None:
        if error := event.get("error"):
            raise ErrorEvent(500, error)
        if event.get("done"):
            self.finish = Finish.LENGTH if event.get("done_reason") == "length" else Finish.STOP
            if "eval_count" in event:
                self.usage = Usage(event.get("prompt_eval_count", 0), event["eval_count"])
        return self._past_thoughts((event.get("message") or {}).get("content") or "")


class CompatibleOrOllama(Compatible):
    """The `compatible` provider, through Ollama's API where the server was recognised as that."""

    def __init__(self) -> None:
        self._last_output: dict[str, float] = {}  # by address

    def workarounds(self, request: Request) -> list[Workaround]:
        if capabilities.capabilities_of(request.route).is_ollama:
            return [Workaround("think", ("think",)), Workaround("format", ("format", "schema"))]
        return super().workarounds(request)

    def send(self, request: Request, without: frozenset[str]) -> Pieces:
        if capabilities.capabilities_of(request.route).is_ollama:
            return self._with_enough_context(request, without)
        return super().send(request, without)

    async def _with_enough_context(self, request: Request, without: frozenset[str]) -> Pieces:
        known = capabilities.capabilities_of(request.route)
        limit = known.max_context or MAX_CONTEXT
        if not request.schema:  # a conversation can do without its oldest messages
            request = within_context(request, limit)
        # Some models think even when told not to.
        answer = request.max_tokens + (HEADROOM if known.thinks else 0)
        needed = max(MIN_CONTEXT, tokens_needed(request) + answer)
        # Each change of size loads the model again, so it grows by doubling and never shrinks.
        size = min(limit, max(known.context, 1 << (needed - 1).bit_length()))
        while True:
            body = self._body(request, without, {"num_ctx": size, "num_predict": answer})
            try:
                async with aclosing(self._chat(request, body)) as pieces:
                    async for piece in pieces:
                        if piece:  # so it had the memory for this size
                            known.context = max(known.context, size)
                        yield piece
                return
            except ProviderError as error:
                if error.failure == Failure.WRONG_ADDRESS:  # another server has taken its place
                    capabilities.forget(request.route)
                if error.failure != Failure.TOO_LONG or size >= limit:
                    raise
            size = min(limit, 2 * size)

    def _body(
        self, request: Request, without: frozenset[str], options: dict[str, int]
    ) -> dict[str, Any]:
        system = request.system
        body: dict[str, Any] = {
            "model": self.about.short_name(request.route.model),
            "options": options,
            "stream": True,
            # An error, and not a cut prompt, when the context is too small.
            "truncate": False,
            "shift": False,
        }
        if "think" not in without:
            body["think"] = False
        if request.schema:
            schema = schemas.adapt(request.schema, self.constraints)
            body["format"] = "json" if "format" in without else schema
            system = schemas.shown_in(system, schema)
        opening = [{"role": "system", "content": system}] if system else []
        return body | {"messages": opening + [_message(m) for m in alternating(request.messages)]}

    async def _chat(self, request: Request, body: dict[str, Any]) -> Pieces:
        """Waiting in Ollama's queue is no stall for as long as it answers our other calls."""
        address, asked = request.route.base_url, time.monotonic()
        at_root = replace(request, route=replace(request.route, base_url=api_root(address)))
        pieces: Pieces = self.client.stream(at_root, "/api/chat", body, OllamaReader(request))
        first = asyncio.ensure_future(anext(pieces, None))
        try:
            async for sign in signs_of_life(first):
                silence = time.monotonic() - max(asked, self._last_output.get(address, 0))
                if silence > SLOW_START * settings.PROVIDER_TIMEOUT:
                    raise TimeoutError
                yield sign
            piece = first.result()
            while piece is not None:
                self._last_output[address] = time.monotonic()
                yield piece
                piece = await anext(pieces, None)
        finally:
            if first.cancel():
                with suppress(asyncio.CancelledError, ProviderError):
                    await first
            await pieces.aclose()


def _message(message: Message) -> dict[str, Any]:
    images = {"images": [b64encode(image).decode() for image in message.images]}
    return {"role": message.role, "content": message.content} | (images if message.images else {})
