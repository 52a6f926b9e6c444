"""The model on this computer, which serves one request at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any, cast

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from apps.core.thread_context import in_current_context
from apps.providers import schemas
from apps.providers.errors import Failure, ProviderError
from apps.providers.local.server import Server, context_of
from apps.providers.plugins.base import Pieces
from apps.providers.plugins.openai import ChatCompletions
from apps.providers.plugins.wire import Wire
from apps.providers.types import Provider, Request, Route

BYTES_A_TOKEN = 3  # on the safe side for English, Spanish and German


class Local(ChatCompletions):
    about = Provider("local", cast(str, _("Local model")), "local/", needs_key=False)
    constraints = (*schemas.RANGES, "minLength", "maxLength")

    def __init__(self) -> None:
        self.server = Server()
        self._turn = asyncio.Lock()

    def build_client(self) -> Wire:
        import openai

        # llama.cpp offers to keep a connection and then closes it, as the next request is sent.
        return Wire(openai, openai.AsyncOpenAI, headers={"Connection": "close"})

    def knows(self, route: Route) -> bool:
        return True

    def options(self, request: Request) -> dict[str, Any]:
        return super().options(request) | {"chat_template_kwargs": {"enable_thinking": False}}

    async def stream(self, request: Request) -> Pieces:
        if any(message.images for message in request.messages):
            raise ProviderError(Failure.BAD_REQUEST, self.about.name)
        turn = asyncio.create_task(self._turn.acquire())
        try:
            async for sign in _signs_of_life(turn):
                yield sign
            serving = in_current_context(self.server.serving, request.route)
            start = asyncio.create_task(asyncio.to_thread(serving))
            async for sign in _signs_of_life(start):
                yield sign
            request = replace(within_context(request), route=start.result())
            async with aclosing(super().stream(request)) as pieces:
                async for piece in pieces:
                    yield piece
        finally:
            if not turn.cancel():
                self._turn.release()


async def _signs_of_life(task: asyncio.Task[Any]) -> AsyncIterator[str]:
    """Waiting in line, or for the model to load, is not a stall."""
    while not task.done():
        await asyncio.wait([task], timeout=settings.PROVIDER_TIMEOUT)
        yield ""


def within_context(request: Request) -> Request:
    """The request without the oldest messages, if the model has no room for them."""
    room = (context_of(request.route) - request.max_tokens) * BYTES_A_TOKEN
    room -= len(request.system.encode()) + len(str(request.schema or ""))
    kept = 0
    for message in reversed(request.messages):
        room -= len(message.content.encode()) + 20
        if kept and room < 0:
            break
        kept += 1
    return replace(request, messages=request.messages[-kept:])
