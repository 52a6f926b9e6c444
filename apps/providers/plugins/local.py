"""The model on this computer, which serves one request at a time."""

import asyncio
from contextlib import aclosing
from dataclasses import replace
from typing import Any, cast

from django.utils.translation import gettext_lazy as _

from apps.core.thread_context import in_current_context
from apps.providers import schemas
from apps.providers.context import within_context
from apps.providers.local.server import Server, context_of
from apps.providers.plugins.base import Pieces, signs_of_life
from apps.providers.plugins.openai import ChatCompletions
from apps.providers.plugins.wire import Wire
from apps.providers.types import Provider, Request, Route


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

    def options(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        no_thinking = {"chat_template_kwargs": {"enable_thinking": False}}
        return super().options(request, without) | no_thinking

    async def stream(self, request: Request) -> Pieces:
        turn = asyncio.create_task(self._turn.acquire())
        try:
            async for sign in signs_of_life(turn):
                yield sign
            serving = in_current_context(self.server.serving, request.route)
            start = asyncio.create_task(asyncio.to_thread(serving))
            async for sign in signs_of_life(start):
                yield sign
            request = within_context(request, context_of(request.route))
            request = replace(request, route=start.result())
            async with aclosing(super().stream(request)) as pieces:
                async for piece in pieces:
                    yield piece
        finally:
            if not turn.cancel():
                self._turn.release()
