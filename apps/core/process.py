"""Which process holds a piece of work, and which holders are known to be dead.

Each process locks a file in the data folder for as long as it lives. A neighbour that can take
that lock knows at once that its owner died. Work of other machines waits for its lease to end.
"""

import atexit
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

_NAME = uuid.uuid4().hex


@cache
def this_process() -> str:
    lock = FileLock(settings.RUN_DIR / f"{_NAME}.process", thread_local=False)
    lock.acquire()
    atexit.register(lambda: lock)  # keeps the lock referenced; the system frees it at exit
    return _NAME


@contextmanager
def dead_neighbours() -> Iterator[list[str]]:
    """The names of dead processes. They are forgotten once the block has cleaned up after them."""
    dead = [path for path in settings.RUN_DIR.glob("*.process") if _is_abandoned(path)]
    yield [path.stem for path in dead]
    for path in dead:
        path.unlink(missing_ok=True)


def _is_abandoned(path: Path) -> bool:
    if path.stem == _NAME:
        return False
    try:
        with FileLock(path, blocking=False):
            return True
    except Timeout:
        return False
