"""The turns that this process is taking, and how other processes reach them.

While any is running, one task renews their leases, looks for Stop requests, and writes out the
text of those that someone is following from elsewhere or that only wait for their transition.
"""

import asyncio
import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import Error, connection
from django.utils import timezone

from apps.core import database, loop
from apps.core.process import this_process
from apps.generations.actions import Action
from apps.sessions.models import Session, Turn

logger = logging.getLogger(__name__)
LEASE = timedelta(seconds=30)
POLL_SECONDS = 0.25
HEARTBEAT_SECONDS = 5.0
STOP_SECONDS = 3.0
_ASKED_FOR = """SELECT id, stop_requested FROM tutoring_turn
    WHERE status = 'running' AND holder = %s AND (stop_requested OR watched)"""

turns: dict[int, "Live"] = {}
_heartbeat_task: asyncio.Task[None] | None = None
# Not the database threads: behind a long queue of new turns, a lease would run out and be refunded.
_heartbeat_thread = ThreadPoolExecutor(1, thread_name_prefix="heartbeat")


class Live:
    def __init__(self, turn_id: int, action: Action) -> None:
        self.turn_id = turn_id
        self.action = action
        self.pieces: list[str] = []
        self.verdict: dict[str, Any] | None = None  # {step_evaluation, move}
        self.replied = False
        self.written = (False, 0)  # the verdict, and how many pieces
        self.ended = False
        self.body: dict[str, Any] | None = None
        self.html = ""  # for the page that started it
        self.changed = asyncio.Event()

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def awaits_transition(self) -> bool:
        """The learner has read the whole reply, so it must outlive this process."""
        return self.replied and bool(self.action.in_flight)

    def announce(self, verdict: dict[str, Any]) -> None:
        self.verdict = verdict
        self.wake()

    def add(self, piece: str) -> None:
        self.pieces.append(piece)
        self.wake()

    def end_reply(self) -> None:
        self.replied = True

    def wake(self) -> None:
        self.changed.set()
        self.changed.clear()

    @contextmanager
    def running(self) -> Iterator[None]:
        global _heartbeat_task
        if _heartbeat_task is None or _heartbeat_task.done():
            _heartbeat_task = asyncio.create_task(_heartbeat_loop())
        try:
            yield
        finally:
            del turns[self.turn_id]
            self.ended = True
            self.wake()


def register(turn: Turn, action: Action) -> Live:
    turns[turn.pk] = Live(turn.pk, action)
    return turns[turn.pk]


def stop(session: Session) -> None:
    """Stop the session's turn in whichever process has it, and wait a moment for it to end."""
    running = Turn.objects.filter(session=session, status=Turn.Status.RUNNING)
    for turn_id in running.values_list("pk", flat=True):
        if here := turns.get(turn_id):
            loop.current().call_soon_threadsafe(here.action.stop)
        running = running.filter(pk=turn_id)
        running.update(stop_requested=True)
    deadline = time.monotonic() + STOP_SECONDS
    while running.exists() and time.monotonic() < deadline:
        connection.close_if_unusable_or_obsolete()
        time.sleep(0.03)


async def _heartbeat_loop() -> None:
    last_beat = time.monotonic()
    await asyncio.sleep(POLL_SECONDS)
    while turns:
        beat = time.monotonic() - last_beat >= HEARTBEAT_SECONDS
        try:
            stopped = await database.run_on(_heartbeat_thread, partial(_sync_with_database, beat))
        except Error as error:
            logger.warning("The database does not answer (%s).", type(error).__name__)
            stopped = []
        for live in list(turns.values()):
            if live.turn_id in stopped:
                live.action.stop()
            if beat:
                live.wake()  # a follower that wakes to no news sends a heartbeat
        last_beat = time.monotonic() if beat else last_beat
        await asyncio.sleep(POLL_SECONDS)


def _sync_with_database(renew: bool) -> list[int]:
    mine = Turn.objects.filter(status=Turn.Status.RUNNING, holder=this_process())
    if renew:
        mine.filter(pk__in=list(turns)).update(lease_until=timezone.now() + LEASE)
    stop_wanted: dict[int, bool] = dict(database.fetch(_ASKED_FOR, this_process()))
    for live in list(turns.values()):
        count, verdict = len(live.pieces), live.verdict
        state = (verdict is not None, count)
        if state != live.written and (live.turn_id in stop_wanted or live.awaits_transition):
            news = (
                {"evaluation": verdict["step_evaluation"], "move": verdict["move"]}
                if verdict
                else {}
            )
            mine.filter(pk=live.turn_id).update(partial="".join(live.pieces[:count]), **news)
            live.written = state
    return [turn_id for turn_id, stop in stop_wanted.items() if stop]
