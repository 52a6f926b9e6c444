"""Requests through OpenAI's and Anthropic's SDKs, which are built alike.

The SDK signs and sends. Its typed requests and chunks cost more CPU than the rest of a turn,
so bodies are plain dictionaries and events are read from the raw lines.
"""

import asyncio
import json
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import lru_cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from apps.providers import stream_batching
from apps.providers.errors import Failure, ProviderError, seconds_to_wait
from apps.providers.plugins.base import Pieces, close_at_exit
from apps.providers.types import Finish, Request, Result, Usage

if TYPE_CHECKING:
    from aiohttp import StreamReader

MAX_EVENT_LENGTH = 4 * 1024 * 1024
MAX_KEEP_ALIVE = 600  # seconds for which comments alone keep a call from timing out
LAST_EVENT = (b"data: [DONE]", b"data:[DONE]")


class Reader(ABC):
    """Follows the events of one answer."""

    finish: Finish | None = None
    usage: Usage | None = None
    cost_usd: Decimal | None = None

    def payload(self, line: bytes) -> bytes | None:
        """The JSON of the event on this line, if it has one."""
        return line[5:] if line.startswith((b"data: {", b"data:{")) else None

    def is_last(self, line: bytes) -> bool:
        """Whether, after the finish reason, this line ends the stream."""
        return line.startswith(LAST_EVENT)

    @abstractmethod
    def read(self, event: dict[str, Any]) -> str | None:
        """The event's text: empty if the model is thinking, None if it says nothing at all."""

    def result(self, text: str) -> Result:
        assert self.finish
        return Result(text, self.finish, self.usage, self.cost_usd)


class ErrorEvent(Exception):
    """A failure that a vendor reports inside a stream, after status 200."""

    def __init__(self, status: int, error: object) -> None:
        self.status, self.words = status, json.dumps(error)


async def _drain(content: "StreamReader") -> None:
    """Read to the end, so that the connection can be used again. Some servers never end."""
    with suppress(TimeoutError):
        async with asyncio.timeout(0.1):
            while await content.readany():
                pass


class Wire:
    def __init__(
        self,
        sdk: ModuleType,
        client_class: Any,
        headers: dict[str, str] | None = None,
        **options: Any,
    ) -> None:
        import httpx2

        from apps.providers.plugins.transport import Transport

        logging.getLogger(sdk.__name__).setLevel(logging.WARNING)  # its debug log has the prompts
        http = httpx2.AsyncClient(transport=Transport(), follow_redirects=False)
        close_at_exit(http.aclose)
        self._sdk, self._headers = sdk, headers or {}
        self._shared = client_class(
            api_key="unset",
            base_url="http://unset.invalid",
            http_client=http,
            timeout=None,  # the caller times the silences
            max_retries=0,
            **options,
        )
        self.signed = lru_cache(maxsize=256)(self._signed)

    def _signed(self, api_key: str, base_url: str) -> Any:
        client = self._shared.with_options(api_key=api_key or "no-key", base_url=base_url)
        # The SDK fills these from ambient variables, which belong to some other program.
        client.organization = client.project = None
        client._custom_headers = self._headers
        return client

    @contextmanager
    def failures(self, provider: str) -> Iterator[None]:
        try:
            yield
        except self._sdk.APIStatusError as error:
            wait = seconds_to_wait(error.response.headers.get("retry-after"))
            words = str(error.body)
            raise ProviderError.from_response(provider, error.status_code, words, wait) from None
        except self._sdk.APIConnectionError:
            raise ProviderError(Failure.UNREACHABLE, provider) from None

    async def stream(
        self, request: Request, path: str, body: dict[str, Any], reader: Reader
    ) -> Pieces:
        import aiohttp
        import httpx2
        from pydantic_core import from_json, to_json

        route = request.route
        client = self.signed(route.api_key, route.base_url)
        with self.failures(route.provider):
            response = await client.post(
                path, content=to_json(body), cast_to=httpx2.Response, stream=True
            )
        content, wake = response.extensions["content"], asyncio.Event()
        content.on_eof(wake.set)
        said: list[str] = []
        rest, told, opened = b"", 0, time.monotonic()
        try:
            if "html" in response.headers.get("content-type", ""):
                raise ProviderError(Failure.WRONG_ADDRESS, route.provider)
            while chunk := await content.readany():
                *lines, rest = (rest + chunk).split(b"\n")
                if len(rest) > MAX_EVENT_LENGTH:
                    raise ProviderError(Failure.SERVER_ERROR, route.provider)
                for line in lines:
                    if event_json := reader.payload(line):
                        if (text := reader.read(from_json(event_json))) is not None:
                            said.append(text)
                    elif line.startswith(b":") and time.monotonic() < opened + MAX_KEEP_ALIVE:
                        said.append("")  # a comment, as OpenRouter sends while it waits
                if news := said[told:]:
                    told = len(said)
                    yield "".join(news)
                if reader.finish and any(map(reader.is_last, lines)):
                    await _drain(content)
                    break
                if any(news) and not (reader.finish or content.is_eof()):
                    await stream_batching.wait_if_busy(wake, is_watched=not request.schema)
        except ErrorEvent as event:
            yield "".join(said[told:])  # what came before the error was said, and is billed
            raise ProviderError.from_response(route.provider, event.status, event.words) from None
        except aiohttp.ClientError:
            pass  # whether the answer is whole shows in its finish reason
        finally:
            await response.aclose()
        if reader.finish:
            yield reader.result("".join(said))
