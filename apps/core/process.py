"""Which process holds a piece of work, and which holders are known to be dead.

Each process locks a file in the data folder for as long as it lives. A neighbour that can take
that lock knows at once that its owner died. Work of other machines waits for its lease to end.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

_NAME = uuid.uuid4().hex
_held: list[FileLock] = []  # the system frees it at exit


def this_process() -> str:
    if not _held:
        with _registry_lock():
            if not _held:
                lock = FileLock(settings.RUN_DIR / f"{_NAME}.process", thread_local=False)
                lock.acquire()
                _held.append(lock)
    return _NAME


def has_neighbours() -> bool:
    """Whether another server or worker is running on this data folder."""
    return not all(_neighbours().values())


@contextmanager
def dead_neighbours() -> Iterator[list[str]]:
    """The names of dead processes. They are forgotten once the block has cleaned up after them."""
    dead = [path for path, abandoned in _neighbours().items() if abandoned]
    yield [path.stem for path in dead]
    for path in dead:
        path.unlink(missing_ok=True)


def _registry_lock() -> FileLock:
    """Without it, a process that has made its file and not yet locked it would pass for dead."""
    return FileLock(settings.RUN_DIR / "processes.lock")


def _neighbours() -> dict[Path, bool]:
    with _registry_lock():
        paths = settings.RUN_DIR.glob("*.process")
        return {path: _is_abandoned(path) for path in paths if path.stem != _NAME}


def _is_abandoned(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return True
    except Timeout:
        return False
