"""The monthly budget. A call in flight holds the most that it can cost, so none can overspend."""

from datetime import date
from decimal import Decimal

from apps.quotas import counters, refusals


def hold(organization_id: int, day: date, estimate: Decimal, budget: Decimal | None) -> int:
    """Set money aside, and return the amount to pass to `spend`.

    It is 0 if the money is there but held by other calls. Raises OverQuota if it is spent.
    """
    amount = max(1, counters.to_nano(estimate))  # a server may report a cost for a free call
    limit = None if budget is None else counters.to_nano(budget)
    if counters.take(counters.money_key(organization_id, day), limit, held=amount):
        return amount
    if covers(organization_id, estimate, budget):
        return 0
    raise refusals.budget(budget)


def spend(organization_id: int, day: date, held: int, cost: Decimal) -> None:
    """Swap a hold for the real cost, in the month in which the call began."""
    key = counters.money_key(organization_id, day)
    counters.adjust(key, used=counters.to_nano(cost), held=-held)


def covers(organization_id: int, estimate: Decimal, budget: Decimal | None) -> bool:
    """Whether that much is unspent. What calls in flight hold may yet come back."""
    if budget is None:
        return True
    [money] = counters.read(counters.money_key(organization_id, counters.today()))
    return money.used + max(1, counters.to_nano(estimate)) <= counters.to_nano(budget)
