"""Under load, streams are read in batches, at a shared interval, instead of token by token.

Waking for every token costs more than the token does. Several then travel to the learner as one
piece, which nobody can see, and the first is never held back.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

BUSY = 16  # open streams
SECONDS = 0.08

_open = 0
_tick: asyncio.Event | None = None


@contextmanager
def counted() -> Iterator[None]:
    global _open
    _open += 1
    try:
        yield
    finally:
        _open -= 1


async def wait_if_busy() -> None:
    global _tick
    if _open < BUSY:
        return
    if _tick is None or _tick.is_set():
        _tick = asyncio.Event()
        asyncio.get_running_loop().call_later(SECONDS, _tick.set)
    await _tick.wait()
