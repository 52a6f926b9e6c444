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
BATCHES_A_SECOND = 500
UNWATCHED_SECONDS = 0.5

_open = 0
_waiting: dict[bool, list[asyncio.Event]] = {True: [], False: []}  # by whether they are watched


@contextmanager
def counted() -> Iterator[None]:
    global _open
    _open += 1
    try:
        yield
    finally:
        _open -= 1


async def wait_if_busy(wake: asyncio.Event, is_watched: bool) -> None:
    """Until the next batch is due, or the caller sets `wake`. Nobody watches JSON grow."""
    if _open < BUSY:
        return
    waiting = _waiting[is_watched]
    if not waiting:
        shared = min(MAX_SECONDS, max(MIN_SECONDS, _open / BATCHES_A_SECOND))
        seconds = shared if is_watched else UNWATCHED_SECONDS
        asyncio.get_running_loop().call_later(seconds, _wake_all, waiting)
    waiting.append(wake)
    await wake.wait()
    wake.clear()


def _wake_all(waiting: list[asyncio.Event]) -> None:
    for wake in waiting:
        wake.set()
    waiting.clear()
