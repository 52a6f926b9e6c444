"""Working on an uploaded file in a child process that has limits of time and memory.

A few kilobytes can unpack to minutes and gigabytes, inside one call that nothing can interrupt,
so the system ends the child at its limits. The child also keeps that work off the server's GIL.
"""

import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from apps.core.limits import MB
from apps.vision.unreadable import Unreadable

MEMORY = 1024 * MB
_CHILD = Path(__file__).with_name("sandbox_child.py")
# Apart, so that a request never queues behind a job.
_REQUEST_SLOTS, _JOB_SLOTS = threading.BoundedSemaphore(2), threading.BoundedSemaphore(2)


class Sandbox:
    def __init__(self, child: "subprocess.Popen[bytes]", slots: threading.Semaphore) -> None:
        self._child = child
        self._slots = slots

    def call(self, function: str, *arguments: Any, seconds: float) -> Any:
        """Call "module:name". Past a limit it raises Unreadable("too_complex").

        The seconds are CPU time, so a busy server refuses no more than an idle one.
        """
        assert self._child.stdin and self._child.stdout
        try:
            with self._slots:
                pickle.dump((function, arguments, seconds), self._child.stdin)
                self._child.stdin.flush()
                error, result = pickle.load(self._child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise Unreadable("too_complex") from None
        if error:
            raise error
        return result


@contextmanager
def sandbox(background: bool = False) -> Iterator[Sandbox]:
    """In the `background`, the child has a lower priority than lessons."""
    with subprocess.Popen(
        [sys.executable, "-P", str(_CHILD), str(MEMORY), str(background)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # Ctrl-C is for the site. Not a new session: Linux shares CPU equally between sessions,
        # whatever their priority.
        process_group=0,
    ) as child:
        try:
            yield Sandbox(child, _JOB_SLOTS if background else _REQUEST_SLOTS)
        finally:
            child.kill()
            with suppress(BrokenPipeError):
                assert child.stdin
                child.stdin.close()


@contextmanager
def local_path(file: IO[bytes]) -> Iterator[str]:
    """A path that a child can open. The file may be in memory, or in remote storage."""
    if hasattr(file, "temporary_file_path"):
        yield file.temporary_file_path()
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "copy")
        with path.open("wb") as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy, MB)
        yield str(path)
