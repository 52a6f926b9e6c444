"""The monthly budget. A call in flight holds the most that it can cost, so none can overspend."""

from datetime import date
from decimal import Decimal

from apps.quotas import counters, refusals


def hold(organization_id: int, day: date, estimate: Decimal, budget: Decimal | None) -> int:
    """Set money aside, and return the amount to pass to `spend`."""
    amount = max(1, counters.to_nano(estimate))  # a spent budget also stops unpriced calls
    limit = None if budget is None else counters.to_nano(budget)
    if not counters.take(counters.money_key(organization_id, day), limit, held=amount):
        raise refusals.budget(budget)
    return amount


def spend(organization_id: int, day: date, held: int, cost: Decimal) -> None:
    """Swap a hold for the real cost, in the month in which the call began."""
    key = counters.money_key(organization_id, day)
    counters.adjust(key, used=counters.to_nano(cost), held=-held)


def covers(organization_id: int, estimate: Decimal, budget: Decimal | None) -> bool:
    if budget is None:
        return True
    [money] = counters.read(counters.money_key(organization_id, counters.today()))
    return money.used + money.held + max(1, counters.to_nano(estimate)) <= counters.to_nano(budget)
