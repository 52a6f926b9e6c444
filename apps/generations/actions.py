"""A user's action: one unit of quota, however many calls it makes."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from django.db import Error as DatabaseError
from django.db import transaction

from apps.accounts.models import User
from apps.core.database import execute
from apps.core.errors import AppError
from apps.core.process import this_process
from apps.generations.call import Unusable
from apps.generations.models import Generation
from apps.generations.prices import Tariff, tariff_for
from apps.jobs.lifecycle import submit, under_way
from apps.jobs.models import Job
from apps.jobs.run import Halted, Run
from apps.providers.errors import Failure, NoProvider
from apps.providers.registry import max_output
from apps.providers.routes import routes_for
from apps.providers.types import Route, Usage
from apps.quotas import budget, refusals, reserve
from apps.quotas.limits import Limits, limits_for
from apps.quotas.models import Meter, Reservation
from apps.quotas.usage import QuotaUsage

# No less than an ordinary first call holds, so that what is let in does not fail for the budget.
ORDINARY_TURN = Usage(input=2000, output=1024)
ORDINARY_CALL = Usage(input=5000, output=3500)

_KEEP_UNIT = """
    UPDATE quotas_reservation SET state = 'kept' WHERE id = %(id)s AND state = 'open' AND EXISTS (
        SELECT 1 FROM generations_generation
        WHERE reservation_id = %(id)s AND metered AND status <> 'failed')
"""


@dataclass
class Action:
    user: User
    routes: Sequence[Route]
    limits: Limits
    reservation: Reservation
    run: Run | None = None
    may_postpone: bool = True  # its job, when the provider is busy
    stopped: bool = False
    stopped_by: AppError | None = None  # the failure of one call that made the others useless
    in_flight: set[asyncio.Future[Any]] = field(default_factory=set)
    # With this set, a call that succeeds leaves its row to `close_finished`, or to the next call.
    closes_later: bool = False
    finished: deque[Callable[[], None]] = field(default_factory=deque)
    _tariffs: dict[str, Tariff] = field(default_factory=dict)

    def through(self, *routes: Route) -> "Action":
        """The same action, and the same unit, on routes that the caller can do without."""
        return replace(self, routes=routes, may_postpone=False)

    def tariff(self, route: Route) -> Tariff:
        if route.model not in self._tariffs:
            self._tariffs[route.model] = tariff_for(route)
        return self._tariffs[route.model]

    def close_finished(self) -> None:
        """Call it outside any transaction. It saves each call a trip to a database thread."""
        while True:
            try:
                close = self.finished.popleft()
            except IndexError:
                return
            try:
                close()
            except DatabaseError:
                self.finished.append(close)
                raise

    def stop(self, by: AppError | None = None) -> None:
        """Cancel its calls at the provider; each then raises Stopped. Call it on the loop."""
        self.stopped, self.stopped_by = True, by
        for call in self.in_flight:
            call.cancel()


def begin(user: User, meter: str, routes: Sequence[Route], holder: str | None = None) -> Action:
    """Reserve the unit, or raise OverQuota. The caller must `settle` the action."""
    limits = limits_for(user, meter) if any(route.metered for route in routes) else Limits()
    counted = limits if routes[0].metered else None
    holder = this_process() if holder is None else holder
    return Action(user, routes, limits, reserve.reserve(user, meter, counted, holder))


def settle(reservation_id: int, succeeded: bool) -> None:
    """Keep the unit only if the action did not fail and a shared key really worked for it."""
    if not (succeeded and execute(_KEEP_UNIT, {"id": reservation_id})):
        reserve.refund(
            reservation_id, against_cap=lambda: count_billed_failures(reservation_id) > 0
        )


def count_billed_failures(reservation_id: int) -> int:
    """How many calls failed in a way that is billed, and that words can bring about at will."""
    calls = Generation.objects.filter(reservation=reservation_id, metered=True)
    return calls.filter(error_code__in=(Failure.REFUSAL, Unusable.CODE)).count()


def with_headroom(route: Route, usage: Usage) -> Usage:
    return replace(usage, output=max_output(route, usage.output))


def check_budget(action: Action, expected: Usage = ORDINARY_CALL) -> None:
    route, organization_id = action.routes[0], action.user.organization_id
    if route.metered and organization_id:
        estimate = action.tariff(route).cost(with_headroom(route, expected)) or Decimal(0)
        if not budget.covers(organization_id, estimate, action.limits.budget):
            raise refusals.budget(action.limits.budget)


def can_act(user: User, left: QuotaUsage) -> bool:
    """Whether the user's quota would let an ordinary action through now."""
    try:
        route = routes_for(user)[0]
        usage = ORDINARY_TURN if left.meter == Meter.TURNS else ORDINARY_CALL
        cost = tariff_for(route).cost(with_headroom(route, usage))
    except NoProvider:
        route, cost = None, None
    if (route and not route.metered) or not user.organization_id:
        return True
    affordable = budget.covers(user.organization_id, cost or Decimal(0), left.limits.budget)
    return affordable and left.remaining != 0


@contextmanager
def acting(user: User, meter: str, routes: Sequence[Route] = ()) -> Iterator[Action]:
    """An action that a request waits for. An exception that leaves the block refunds it."""
    with transaction.atomic():
        action = begin(user, meter, routes or routes_for(user))
    succeeded = False
    try:
        yield action
        succeeded = True
    finally:
        settle(action.reservation.pk, succeeded)


@transaction.atomic
def submit_action(
    user: User,
    kind: str,
    payload: dict[str, Any],
    *,
    provider: str = "auto",
    routes: Sequence[Route] = (),
    expected: Usage = ORDINARY_CALL,
    url: str = "",
    subject: str = "",
    once: bool = False,
) -> Job:
    """Queue a job that calls a model, or refuse before any work: NoProvider or OverQuota.

    The job keeps its unit until it ends; its handler gets the action from `action_of`.
    `expected` is its first call's `max_usage`, if that is known. Pass `routes` only if the
    handler will choose its own. With `once`, asking again while it runs gives the same job.
    """
    payload = {**payload, "provider": provider}
    if once and (running := under_way(user, kind, payload)):
        return running
    action = begin(user, Meter.GENERATIONS, routes or routes_for(user, provider), holder="")
    check_budget(action, expected)
    return submit(user, kind, payload, url=url, subject=subject, reservation=action.reservation)


@transaction.atomic
def meter_job(run: Run, routes: Sequence[Route]) -> None:
    """Reserve the unit of a job that finds out only as it runs that it needs a model."""
    if run.job.reservation_id is None:
        action = begin(run.user, Meter.GENERATIONS, routes, holder="")
        check_budget(action)
        if not run.row.update(reservation=action.reservation):
            raise Halted
        run.job.reservation = action.reservation


def action_of(run: Run, routes: Sequence[Route] = ()) -> Action:
    """The action that this job, or the job that it is a part of, was submitted as."""
    job = run.job.parent or run.job
    assert job.reservation, "Submit a job that calls a model with submit_action."
    routes = routes or routes_for(run.user, job.payload["provider"])
    return Action(run.user, routes, limits_for(run.user, Meter.GENERATIONS), job.reservation, run)


def estimate(user: User, usage: Usage, provider: str = "auto") -> tuple[Route, Decimal | None]:
    """The model that would answer, and what that many tokens would cost."""
    route = routes_for(user, provider)[0]
    return route, tariff_for(route).cost(usage)
