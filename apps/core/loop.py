"""The process's one event loop, on which every model call runs.

An SDK's async client belongs to one loop, so views, jobs and commands all hand their calls to
this one. In the server it is the server's own; elsewhere it runs in a background thread.
"""

import asyncio
import contextvars
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from django.db import connection

from apps.core.logs import request_id
from apps.core.thread_context import capture_locale

T = TypeVar("T")

_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None
_running: set[Future[Any]] = set()  # a loop holds its tasks only weakly


def adopt(loop: asyncio.AbstractEventLoop) -> None:
    global _loop
    _loop = loop


def current() -> asyncio.AbstractEventLoop:
    global _loop
    with _lock:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="loop", daemon=True).start()
        return _loop


def spawn(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Run a coroutine as a task of its own, which outlives the request that started it.

    It gets an empty context, apart from language, time zone and request id: with the request's
    context, it would die with the request's executors when the client disconnects.
    """
    context, unpack = contextvars.Context(), capture_locale()

    async def run() -> T:
        unpack()
        return await coroutine

    context.run(request_id.set, request_id.get())
    future = context.run(asyncio.run_coroutine_threadsafe, run(), current())
    _running.add(future)
    future.add_done_callback(_running.discard)
    return future


def is_busy() -> bool:
    return bool(_running)


def wait(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine from ordinary code, holding no pooled connection meanwhile."""
    if connection.in_atomic_block:
        coroutine.close()
        raise RuntimeError("Waiting for a model inside a transaction would block other writers.")
    connection.close_if_unusable_or_obsolete()
    return spawn(coroutine).result()
