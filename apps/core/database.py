"""Database work for code that runs on the event loop.

A few threads do all of it, so any number of open streams needs only as many connections.
"""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

P = ParamSpec("P")
T = TypeVar("T")

executor = ThreadPoolExecutor(settings.DATABASE_THREADS, thread_name_prefix="database")
PATIENCE = (0.2, 0.5, 1, 2, 4, 8, 15, 30)


async def run_on(pool: Executor, work: Callable[[], T]) -> T:
    def run() -> T:
        try:
            return work()
        finally:
            connection.close_if_unusable_or_obsolete()

    context = contextvars.copy_context()
    return await asyncio.get_running_loop().run_in_executor(pool, context.run, run)


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run one short transaction. It waits out a database restart, so it must be safe to repeat."""
    call = partial(work, *args, **kwargs)
    for pause in PATIENCE:
        try:
            return await run_on(executor, call)
        except (OperationalError, InterfaceError):
            await asyncio.sleep(pause)
    return await run_on(executor, call)
