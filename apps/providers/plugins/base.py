"""What the built-in plugins share: a vendor is written once, as a stream."""

import asyncio
import atexit
import threading
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import aclosing, suppress
from typing import Any

from django.conf import settings

from apps.core import loop
from apps.providers.errors import Failure, ProviderError
from apps.providers.hooks import hookimpl
from apps.providers.types import Message, Provider, Request, Result, Route
from apps.providers.workarounds import Pieces as Pieces
from apps.providers.workarounds import Workaround, negotiate

HEADROOM = 2048  # tokens for a model whose reasoning we do not know how to turn off
_building = threading.Lock()  # two threads that import the same libraries can deadlock


class Vendor(ABC):
    about: Provider
    client: Any = None

    @abstractmethod
    def build_client(self) -> Any:
        """Import the SDK and make the one client that all keys share."""

    @abstractmethod
    def send(self, request: Request, without: frozenset[str]) -> Pieces:
        """Make one request, with the workarounds that `without` names."""

    @abstractmethod
    def workarounds(self, request: Request) -> list[Workaround]:
        """What `send` can change if the server refuses this request, in the order to try."""

    def stream(self, request: Request) -> Pieces:
        return negotiate(request, self.send, self.workarounds(request))

    async def ready(self) -> None:
        if self.client is None:
            await asyncio.to_thread(self.ai_prepare, self.about.name)

    def knows(self, route: Route) -> bool:
        """Whether this is the model whose reasoning setting we know."""
        default = self.about.default_model
        return bool(default) and route.model.startswith(default)

    def token_limit(self, route: Route, max_tokens: int) -> int:
        return max_tokens + (0 if self.knows(route) else HEADROOM)

    @hookimpl
    def ai_provider(self) -> Provider:
        return self.about

    @hookimpl
    def ai_prepare(self, provider: str) -> None:
        if provider == self.about.name:
            with _building:
                self.client = self.client or self.build_client()

    @hookimpl
    def ai_complete_stream(self, request: Request) -> Pieces | None:
        if request.route.provider != self.about.name:
            return None
        return self.stream(request) if self.client else self._first_stream(request)

    @hookimpl
    def ai_complete_async(self, request: Request) -> Awaitable[Result] | None:
        return self._whole(request) if request.route.provider == self.about.name else None

    @hookimpl
    def ai_complete(self, request: Request) -> Result | None:
        if request.route.provider != self.about.name:
            return None
        return loop.spawn(self._whole(request)).result()

    async def _first_stream(self, request: Request) -> Pieces:
        await self.ready()
        async with aclosing(self.stream(request)) as pieces:
            async for piece in pieces:
                yield piece

    async def _whole(self, request: Request) -> Result:
        async with aclosing(self._first_stream(request)) as pieces:
            async for piece in pieces:
                if isinstance(piece, Result):
                    return piece
        raise ProviderError(Failure.CUT_OFF, self.about.name)


async def signs_of_life(task: asyncio.Future[Any]) -> AsyncIterator[str]:
    """Empty pieces until the task is done: waiting in line, or for a model to load, is no stall."""
    while not (await asyncio.wait([task], timeout=settings.PROVIDER_TIMEOUT / 2))[0]:
        yield ""


def close_at_exit(close: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Or else aiohttp ends every command with a complaint about its open connections."""

    @atexit.register
    def finish() -> None:
        with suppress(Exception):
            if loop.current().is_running():
                asyncio.run_coroutine_threadsafe(close(), loop.current()).result(1)
            else:
                asyncio.run(close())


def alternating(messages: Iterable[Message]) -> list[Message]:
    """The conversation as the strictest vendors and chat templates want it.

    The user speaks first and last, the two sides take turns, and no message is empty.
    """
    turns: list[Message] = []
    for message in messages:
        if not (message.content.strip() or message.images):
            continue
        if turns and turns[-1].role == message.role:
            before = turns.pop()
            text = f"{before.content}\n\n{message.content}"
            message = Message(message.role, text, before.images + message.images)
        turns.append(message)
    if not turns or turns[0].role != "user":
        turns.insert(0, Message("user", "…"))
    if turns[-1].role != "user":
        turns.append(Message("user", "…"))
    return turns
