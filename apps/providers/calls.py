"""Calling a provider, through whichever hook its plugin has. Only the gateway does this."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings

from apps.core.quoting import storable
from apps.core.thread_context import in_current_context
from apps.providers import ollama, stream_batching
from apps.providers.capabilities import can_see
from apps.providers.errors import Failure, ProviderError
from apps.providers.registry import canonical, plugins
from apps.providers.stall_timer import StallTimer
from apps.providers.types import Request, Result, Route

logger = logging.getLogger(__name__)
BIG_ANSWER = 1024  # tokens

_prepared: set[str] = set()


def warm_up(names: Iterable[str]) -> None:
    """Import these providers' SDKs and build their clients. It blocks for seconds."""
    for name in map(canonical, names):
        plugins().hook.ai_prepare(provider=name)
        _prepared.add(name)


async def stream(request: Request) -> AsyncGenerator[str | Result, None]:
    """Pieces of text and then one Result, or else a ProviderError. Closing it hangs up."""
    provider = request.route.provider
    with _as_provider_errors(provider), stream_batching.counted():
        await _prepare(provider)
        if provider == "compatible":
            await ollama.recognise(request.route)
        if request.has_images and not can_see(request.route):
            raise ProviderError(Failure.NO_PICTURES, provider)
        pieces = plugins().hook.ai_complete_stream(request=request) or _all_at_once(request)
        timer = StallTimer(_timeout(request))
        has_text = has_begun = False
        try:
            while True:
                with timer:
                    piece = await anext(pieces, None)
                if not isinstance(piece, str):
                    break
                has_begun = True  # if only to say that the model is thinking
                if piece := storable(piece):
                    has_text = True
                    yield piece
        except TimeoutError:
            stalled = ProviderError(Failure.TIMEOUT, provider)
            stalled.had_begun = has_begun
            raise stalled from None
        finally:
            timer.stop()
            if hasattr(pieces, "aclose"):
                await pieces.aclose()
        if piece is None:
            raise ProviderError(Failure.CUT_OFF, provider)
        result = replace(piece, text=storable(piece.text))
    if result.text and not has_text:
        yield result.text
    yield result


async def transcribe(route: Route, audio: bytes, mime: str, language: str) -> Result:
    with _as_provider_errors(route.provider):
        await _prepare(route.provider)
        words = plugins().hook.ai_transcribe(route=route, audio=audio, mime=mime, language=language)
        if words is None:
            raise ProviderError(Failure.UNKNOWN_MODEL, route.provider)
        async with asyncio.timeout(settings.PROVIDER_TIMEOUT * (10 if route.is_local else 2)):
            result = await words
        return replace(result, text=storable(result.text))


async def _prepare(provider: str) -> None:
    if provider not in _prepared:
        await asyncio.to_thread(warm_up, [provider])


async def _all_at_once(request: Request) -> AsyncIterator[Result]:
    hook = plugins().hook
    answer = hook.ai_complete_async(request=request)
    blocking = in_current_context(lambda: hook.ai_complete(request=request))
    result = await (answer or asyncio.to_thread(blocking))
    if result is None:
        raise ProviderError(Failure.UNKNOWN_MODEL, request.route.provider)
    yield result


def _timeout(request: Request) -> float:
    """How many seconds the provider may stay silent."""
    if request.route.is_local:  # a CPU reads a long prompt for minutes
        return settings.PROVIDER_TIMEOUT * 10
    if request.schema and request.max_tokens > BIG_ANSWER:  # a vendor compiles the schema first
        return settings.PROVIDER_TIMEOUT * 3
    return settings.PROVIDER_TIMEOUT


@contextmanager
def _as_provider_errors(provider: str) -> Iterator[None]:
    try:
        yield
    except ProviderError:
        raise
    except TimeoutError:
        raise ProviderError(Failure.TIMEOUT, provider) from None
    except Exception as error:
        # Only its type: the message may quote the key or the learner.
        logger.warning("The provider %s raised %s.", provider, type(error).__name__)
        unreachable = isinstance(error, ConnectionError)
        failure = Failure.UNREACHABLE if unreachable else Failure.SERVER_ERROR
        raise ProviderError(failure, provider) from None
