"""Under load, streams are read on a common beat instead of token by token.

Waking for every token costs more than the token does. Several then travel to the learner as one
piece, which nobody can see, and the first is never held back.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

BUSY = 16  # open streams
SECONDS = 0.06

_open = 0
_struck: asyncio.Event | None = None


@contextmanager
def counted() -> Iterator[None]:
    global _open
    _open += 1
    try:
        yield
    finally:
        _open -= 1


async def wait_if_busy() -> None:
    global _struck
    if _open < BUSY:
        return
    if _struck is None or _struck.is_set():
        _struck = asyncio.Event()
        asyncio.get_running_loop().call_later(SECONDS, _struck.set)
    await _struck.wait()
