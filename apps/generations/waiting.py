"""Waiting instead of failing: for money that other calls hold, and for a provider that is busy."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from apps.core import loop
from apps.core.database import in_database
from apps.generations.actions import Action
from apps.generations.call import Stopped
from apps.providers.errors import ProviderError
from apps.quotas.refusals import BudgetHeld

T = TypeVar("T")

POLL_SECONDS = 0.1
MAX_WAIT_SECONDS = 300

_queues: dict[int | None, deque[object]] = defaultdict(deque)  # by organization


async def when_money_is_free(action: Action, open_call: Callable[[], T]) -> T:
    """Run `open_call` once the budget has room, after the calls that have waited longer.

    Only the first in line polls the database, where other processes release their holds too.
    """
    organization_id = action.user.organization_id
    if not _queues.get(organization_id) or not action.routes[0].metered:
        try:
            return await in_database(open_call)
        except BudgetHeld:
            pass
    queue, place = _queues[organization_id], object()
    queue.append(place)
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    try:
        while time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
            if action.stopped:
                raise Stopped
            if queue[0] is place:
                try:
                    return await in_database(open_call)
                except BudgetHeld:
                    continue
        raise BudgetHeld
    finally:
        queue.remove(place)
        if not queue:
            del _queues[organization_id]


def wait_or_postpone(action: Action, calling: Coroutine[Any, Any, T]) -> T:
    """Wait for a call from ordinary code. A job whose provider is busy is postponed."""
    run = action.run
    if run is None:
        return loop.wait(calling)
    try:
        answer = loop.wait(calling)
    except ProviderError as error:
        if error.asks_to_wait and action.may_postpone:
            run.back_off(error.retry_after or 0, _("The model is busy. This goes on by itself."))
        raise
    except BudgetHeld:
        run.back_off(0, _("The model is busy. This goes on by itself."))
        raise
    run.end_stall()
    return answer
