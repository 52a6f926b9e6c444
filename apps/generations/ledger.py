"""Writing the ledger. A row, its money and its daily total always change together."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.database import execute, returning, timestamp
from apps.core.errors import AppError
from apps.core.process import this_process
from apps.generations.actions import Action
from apps.generations.models import Generation, Status
from apps.generations.prices import ESTIMATE, at_price, tariff_of
from apps.providers.types import Route, Usage
from apps.quotas import budget, counters, reserve
from apps.quotas.refusals import BudgetHeld

_BILLIONTH = Decimal("1e-9")
# Every turn runs these twice, and the ORM takes longer to build them than the database to run them.
_OPEN = """
    INSERT INTO generations_generation (
        user_id, organization_id, reservation_id, job_id, holder, purpose, provider, model, metered,
        held, input_tokens, created_at, status, finish, error_code, error_message, estimated,
        output_tokens, cache_read_tokens, cache_write_tokens, reasoning_tokens)
    VALUES (
        %(user_id)s, %(organization_id)s, %(reservation_id)s, %(job_id)s, %(holder)s, %(purpose)s,
        %(provider)s, %(model)s, %(metered)s, %(held)s, %(input_tokens)s, %(created_at)s,
        'pending', '', '', '', FALSE, 0, 0, 0, 0)
    RETURNING id
"""
_CLOSE = """
    UPDATE generations_generation SET
        status = %(status)s, finish = %(finish)s, latency_ms = %(latency_ms)s,
        input_tokens = %(input_tokens)s, output_tokens = %(output_tokens)s,
        cache_read_tokens = %(cache_read_tokens)s, cache_write_tokens = %(cache_write_tokens)s,
        reasoning_tokens = %(reasoning_tokens)s, estimated = %(estimated)s,
        cost_usd = %(cost_usd)s, price_estimated = %(price_estimated)s,
        error_code = %(error_code)s, error_message = %(error_message)s
    WHERE id = %(id)s AND status = 'pending'
"""
# From the stored row, since its account may have been deleted during the call.
_ADD_TO_TOTAL = """
    INSERT INTO generations_dailytotal AS total (
        key, day, user_id, organization_id, purpose, provider, model, metered,
        calls, failed, unpriced, price_estimated, tokens, nanodollars, latency_ms)
    SELECT
        %(key)s, %(day)s, user_id, organization_id, purpose, provider, model, metered,
        1, %(failed)s, %(unpriced)s, %(price_estimated)s, %(tokens)s, %(nanodollars)s, latency_ms
    FROM generations_generation WHERE id = %(id)s
    ON CONFLICT (key) DO UPDATE SET
        calls = total.calls + 1,
        failed = total.failed + excluded.failed,
        unpriced = total.unpriced + excluded.unpriced,
        price_estimated = total.price_estimated + excluded.price_estimated,
        tokens = total.tokens + excluded.tokens,
        nanodollars = total.nanodollars + excluded.nanodollars,
        latency_ms = total.latency_ms + excluded.latency_ms
"""


@dataclass(frozen=True)
class Outcome:
    usage: Usage
    cost: Decimal | None
    finish: str = ""
    estimated: bool = False
    error: AppError | None = None
    price_estimated: bool = False


def open_row(
    action: Action, route: Route, purpose: str, most_cost: Decimal | None, likely_input: int
) -> Generation:
    """A pending row, with its cost held against the budget. Raises OverQuota or BudgetHeld."""
    row = _row(action, purpose, route.provider, route.model, route.metered)
    row.input_tokens = likely_input  # all that is known if this process dies
    needs_money = route.metered and row.organization_id
    with transaction.atomic(savepoint=False):
        if action.run:
            action.run.hold()  # a cancelled job is settled, so it may begin no further call
        if needs_money:
            assert row.organization_id
            reserve.take_unit(action.reservation, action.limits)
            row.held = budget.hold(
                row.organization_id, _day(row), most_cost or Decimal(0), action.limits.budget
            )
        if row.held or not needs_money:
            return _insert(row)
    raise BudgetHeld  # outside the block, so that a caller's transaction can go on


def close_row(row: Generation, outcome: Outcome, ended_at: datetime | None = None) -> None:
    """Record how a call ended. Only the first outcome of a row counts."""
    usage, error = outcome.usage, outcome.error
    latency = (ended_at or timezone.now()) - row.created_at
    fields = {
        "status": (Status.FAILED if error else Status.COMPLETED).value,
        "finish": str(outcome.finish),
        "input_tokens": usage.input,
        "output_tokens": usage.output,
        "cache_read_tokens": usage.cache_read,
        "cache_write_tokens": usage.cache_write,
        "reasoning_tokens": usage.reasoning,
        "estimated": outcome.estimated,
        "price_estimated": outcome.price_estimated,
        "cost_usd": None if outcome.cost is None else outcome.cost.quantize(_BILLIONTH),
        "latency_ms": max(0, int(latency.total_seconds() * 1000)),
        "error_code": error.code if error else "",
        "error_message": error.detail if error else "",
    }
    with transaction.atomic(savepoint=False):
        if not execute(_CLOSE, {**fields, "id": row.pk}):
            return
        vars(row).update(fields)
        if row.held and row.organization_id:
            budget.spend(row.organization_id, _day(row), row.held, row.cost_usd or Decimal(0))
        _add_to_total(row)


@transaction.atomic
def record_cache_hit(action: Action, purpose: str) -> Generation:
    row = _insert(_row(action, purpose, "cache", "cached", metered=False))
    close_row(row, Outcome(Usage(), Decimal(0), "stop"))
    return row


def abandon(rows: QuerySet[Generation]) -> None:
    """Close the pending rows of a process that died. The vendor has billed at least the prompt."""
    error = AppError("interrupted", _("The server stopped during this call."))
    for row in rows.filter(status=Status.PENDING):
        usage = Usage(input=row.input_tokens)
        cost = tariff_of(row.provider, row.model).cost(usage)
        guessed = False
        if cost is None and row.metered:  # its address is not stored, but its hold had the price
            cost = min(at_price(usage, ESTIMATE), counters.to_dollars(max(0, row.held - 1)))
            guessed = cost > 0
        close_row(row, Outcome(usage, cost, estimated=True, error=error, price_estimated=guessed))


def note_made(generation_id: int, **made: Any) -> None:
    """Say what a call led to; the history's detail shows it to the user who made it."""
    Generation.objects.filter(pk=generation_id).update(made=made)


def _row(action: Action, purpose: str, provider: str, model: str, metered: bool) -> Generation:
    return Generation(
        user_id=action.user.pk,
        organization_id=action.user.organization_id,
        reservation_id=action.reservation.pk,
        job_id=action.run.job.pk if action.run else None,
        holder=this_process(),
        purpose=purpose,
        provider=provider,
        model=model,
        metered=metered,
    )


def _insert(row: Generation) -> Generation:
    values = {name: value for name, value in vars(row).items() if f"%({name})s" in _OPEN}
    values["created_at"] = timestamp(row.created_at)
    [(row.pk,)] = returning(_OPEN, values)
    return row


def _day(row: Generation) -> date:
    return row.created_at.astimezone(UTC).date()


def _add_to_total(row: Generation) -> None:
    day = str(_day(row))
    group = (day, row.user_id, row.organization_id, row.purpose, row.provider, row.model)
    amounts = {
        "key": hashlib.sha256(repr((group, row.metered)).encode()).hexdigest()[:32],
        "day": day,
        "id": row.pk,
        "failed": int(row.status == Status.FAILED),
        "unpriced": int(row.cost_usd is None),
        "price_estimated": int(row.price_estimated),
        "tokens": row.tokens_used,
        "nanodollars": counters.to_nano(row.cost_usd or Decimal(0)),
    }
    execute(_ADD_TO_TOTAL, amounts)
