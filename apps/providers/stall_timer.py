import asyncio
from types import TracebackType


class StallTimer:
    """Raises TimeoutError out of a `with` block that waits too long. Made to be entered often.

    `asyncio.timeout` sets and cancels a timer each time, which is too costly for every token.
    This keeps one timer, and checks the deadline when it fires.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._waiter: asyncio.Task[object] | None = None
        self._deadline = 0.0
        self._expired = False

    def __enter__(self) -> None:
        self._waiter = asyncio.current_task(self._loop)
        self._deadline = self._loop.time() + self._timeout
        if self._timer is None:
            self._timer = self._loop.call_at(self._deadline, self._check_deadline)

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        waiter, self._waiter = self._waiter, None
        # If somebody else cancelled the task as well, their cancellation goes on.
        if self._expired and waiter and waiter.uncancel() == 0:
            raise TimeoutError

    def _check_deadline(self) -> None:
        self._timer = None
        if self._waiter is None:
            return
        if self._loop.time() < self._deadline:
            self._timer = self._loop.call_at(self._deadline, self._check_deadline)
        else:
            self._expired = True
            self._waiter.cancel()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
