"""Database work for code that runs on the event loop.

A few threads do all of it, so any number of open streams needs only as many connections.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from datetime import datetime
from functools import partial
from typing import Any, ParamSpec, TypeVar

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, models

from apps.core.thread_context import in_current_context

P = ParamSpec("P")
T = TypeVar("T")
M = TypeVar("M", bound=models.Model)

executor = ThreadPoolExecutor(settings.DATABASE_THREADS, thread_name_prefix="database")
RETRY_PAUSES = (0.2, 0.5, 1, 2, 4, 8, 15, 30)
MAX_LOOP_PAUSE = 0.02  # seconds
_slow: Future[Any] | None = None  # the last work that outlasted the pause


async def run_on(pool: Executor, work: Callable[[], T]) -> T:
    def run() -> T:
        try:
            return work()
        finally:
            connection.close_if_unusable_or_obsolete()

    if pool is executor and settings.DATABASE_THREADS == 1:
        return await _with_the_loop_paused(in_current_context(run))
    return await asyncio.get_running_loop().run_in_executor(pool, in_current_context(run))


async def _with_the_loop_paused(work: Callable[[], T]) -> T:
    """Run work on SQLite's thread, while the event loop stands still.

    SQLite gives up the GIL for each row, and a busy loop keeps it each time, so the queue for the
    thread would grow. If the work takes long, as behind another writer, the loop goes on.
    """
    global _slow
    while _slow and not _slow.done():
        await asyncio.wrap_future(executor.submit(lambda: None))  # returns when it has ended
    future = executor.submit(work)
    if wait([future], MAX_LOOP_PAUSE).done:
        return future.result()
    _slow = future
    return await asyncio.wrap_future(future)


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run one short transaction. It waits out a database restart, so it must be safe to repeat."""
    call = partial(work, *args, **kwargs)
    for pause in RETRY_PAUSES:
        try:
            return await run_on(executor, call)
        except (OperationalError, InterfaceError):
            await asyncio.sleep(pause)
    return await run_on(executor, call)


def execute(sql: str, params: Mapping[str, Any]) -> int:
    """Run a statement that SQLite and PostgreSQL both know, and count the rows that it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.rowcount


def fetch(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    """For the reads on every turn: building one with the ORM costs more than running it."""
    return returning(sql, params)


def returning(sql: str, params: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Run a statement, and return its rows."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


def load(model: type[M], clauses: str, *params: Any) -> list[M]:
    """Like `fetch`, for whole rows of one model. `clauses` is the SQL from WHERE on."""
    sql = f"SELECT * FROM {model._meta.db_table} {clauses}"
    return list(model._default_manager.raw(sql, params))


def for_update() -> str:
    """SQLite has no such clause, and needs none: a transaction locks all of it."""
    return "FOR UPDATE" if connection.features.has_select_for_update else ""


def timestamp(moment: datetime) -> Any:
    """As a parameter of a statement."""
    return connection.ops.adapt_datetimefield_value(moment)


def connect_outside_pool() -> Any:
    """A connection of the driver's own, outside the pool."""
    with connection.wrap_database_errors:
        return connection.Database.connect(**connection.get_connection_params())  # type: ignore[attr-defined]


def probe() -> None:
    """Raises the database's error at once if it does not answer, however busy the pool is."""
    query = "SELECT 1 FROM sqlite_master LIMIT 1" if connection.vendor == "sqlite" else "SELECT 1"
    with closing(connect_outside_pool()) as own, connection.wrap_database_errors:
        own.execute(query)


def cause_and_remedy(error: Error) -> tuple[str, str]:
    """For the operator. The drivers' messages name the host and the user, never the password."""
    cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
    if connection.vendor == "sqlite":
        file = connection.settings_dict["NAME"]
        return f"{file} cannot be used: {cause}.", "Check the disk, or restore a backup."
    return f"PostgreSQL cannot be used: {cause}.", "Check that it runs, and check DATABASE_URL."
