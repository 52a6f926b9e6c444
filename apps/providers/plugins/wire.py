"""Requests through OpenAI's and Anthropic's SDKs, which are built alike.

The SDK signs and sends. Its typed requests and chunks cost more CPU than the rest of a turn,
so bodies are plain dictionaries and events are read from the raw lines.
"""

import asyncio
import json
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import ModuleType
from typing import Any

from apps.providers import stream_batching
from apps.providers.errors import Failure, ProviderError, failure_of, seconds_to_wait
from apps.providers.plugins.base import Pieces, close_at_exit
from apps.providers.types import Finish, Result, Route, Usage

MAX_EVENT_LENGTH = 4 * 1024 * 1024
LAST_EVENT = (b"data: [DONE]", b"data:[DONE]")


class Reader(ABC):
    """Follows the events of one answer."""

    finish: Finish | None = None
    usage: Usage | None = None

    @abstractmethod
    def read(self, event: dict[str, Any]) -> str | None:
        """The event's text: empty if the model is thinking, None if it says nothing at all."""


class ErrorEvent(Exception):
    """A failure that a vendor reports inside a stream, after status 200."""

    def __init__(self, status: int, error: object) -> None:
        self.failure = failure_of(status, json.dumps(error))


async def _drain(chunks: AsyncIterator[bytes]) -> None:
    """Read to the end, so that the connection can be used again. Some servers never end."""
    with suppress(TimeoutError):
        async with asyncio.timeout(0.1):
            async for _chunk in chunks:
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

        logging.getLogger(sdk.__name__).setLevel(logging.WARNING)  # its debug log has the prompts
        http = sdk.DefaultAioHttpClient(
            limits=httpx2.Limits(max_connections=100_000, keepalive_expiry=4),
            follow_redirects=False,  # a key goes to its own address and no other
            mounts={"all://127.0.0.1": None, "all://localhost": None},  # never through a proxy
        )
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
            failure = failure_of(error.status_code, str(error.body))
            wait = seconds_to_wait(error.response.headers.get("retry-after"))
            raise ProviderError(failure, provider, wait) from None
        except self._sdk.APIConnectionError:
            raise ProviderError(Failure.UNREACHABLE, provider) from None

    async def stream(self, route: Route, path: str, body: dict[str, Any], reader: Reader) -> Pieces:
        import httpx2
        from pydantic_core import from_json

        client = self.signed(route.api_key, route.base_url)
        with self.failures(route.provider):
            response = await client.post(path, body=body, cast_to=httpx2.Response, stream=True)
        said: list[str] = []
        rest, told = b"", 0
        try:
            if "html" in response.headers.get("content-type", ""):
                raise ProviderError(Failure.WRONG_ADDRESS, route.provider)
            packed = "content-encoding" in response.headers
            chunks = aiter(response.aiter_bytes() if packed else response.stream)
            async for chunk in chunks:
                *lines, rest = (rest + chunk).split(b"\n")
                if len(rest) > MAX_EVENT_LENGTH:
                    raise ProviderError(Failure.SERVER_ERROR, route.provider)
                for line in lines:
                    is_event = line.startswith((b"data: {", b"data:{"))
                    if is_event and (text := reader.read(from_json(line[5:]))) is not None:
                        said.append(text)
                if news := said[told:]:
                    told = len(said)
                    yield "".join(news)
                if reader.finish and any(line.startswith(LAST_EVENT) for line in lines):
                    await _drain(chunks)
                    break
                if any(news) and not reader.finish:
                    await stream_batching.wait_if_busy()
        except ErrorEvent as event:
            yield "".join(said[told:])  # what came before the error was said, and is billed
            raise ProviderError(event.failure, route.provider) from None
        except (httpx2.TransportError, self._sdk.APIConnectionError):
            pass  # whether the answer is whole shows in its finish reason
        finally:
            await response.aclose()
        if reader.finish:
            yield Result("".join(said), reader.finish, reader.usage)
