"""Under load, streams are read in batches, at a shared interval, instead of token by token.

Waking for every token costs more than the token does. Several then travel to the learner as one
piece. Neither the first token nor the end is held back.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

BUSY = 16  # open streams
MIN_SECONDS, MAX_SECONDS = 0.08, 0.25
# The interval grows so that reading takes no more than this, and new turns can still start.
BATCHES_A_SECOND = 600

_open = 0
_waiting: list[asyncio.Event] = []


@contextmanager
def counted() -> Iterator[None]:
    global _open
    _open += 1
    try:
        yield
    finally:
        _open -= 1


async def wait_if_busy(wake: asyncio.Event) -> None:
    """Until the next batch is due, or the caller sets `wake`."""
    if _open < BUSY:
        return
    if not _waiting:
        seconds = min(MAX_SECONDS, max(MIN_SECONDS, _open / BATCHES_A_SECOND))
        asyncio.get_running_loop().call_later(seconds, _wake_all)
    _waiting.append(wake)
    await wake.wait()
    wake.clear()


def _wake_all() -> None:
    for wake in _waiting:
        wake.set()
    _waiting.clear()
