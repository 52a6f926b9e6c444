"""The child process of `sandbox.py`: it calls the functions that its parent names."""

import faulthandler
import os
import pickle
import pkgutil
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

_NICENESS = 10  # a tenth of a busy core, so that a job still ends on a server under load


def _limit_memory(memory: int) -> None:
    # Windows has no such limit. macOS refuses it, as does a system with a lower one already.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def _limit_time(seconds: float) -> None:
    if sys.platform == "win32":  # by the clock, so with room for a wait between two calls
        faulthandler.dump_traceback_later(12 * seconds, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _call(name: str, arguments: tuple[Any, ...], seconds: float) -> tuple[Exception | None, Any]:
    from apps.vision.unreadable import Unreadable

    _limit_time(60)  # importing does not count against the file
    function = pkgutil.resolve_name(name)
    _limit_time(seconds)
    try:
        return None, function(*arguments)
    except Unreadable as error:
        return error, None
    except MemoryError:
        raise
    except Exception:
        return RuntimeError(traceback.format_exc()), None


def serve(memory: int, low_priority: bool) -> None:
    _limit_memory(memory)
    if low_priority and sys.platform != "win32":
        os.nice(_NICENESS)
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        pickle.dump(_call(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[2]))
    serve(int(sys.argv[1]), sys.argv[2] == "True")
