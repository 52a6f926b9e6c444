"""What a user has used and has left."""

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Sum

from apps.accounts.models import User
from apps.quotas import counters
from apps.quotas.limits import Limits, limits_for
from apps.quotas.models import Counter


@dataclass(frozen=True)
class QuotaUsage:
    meter: str
    limits: Limits
    monthly_used: int = 0
    daily_used: int = 0
    member_used: int = 0
    month_cost: Decimal = Decimal(0)

    @property
    def monthly_remaining(self) -> int | None:
        return _left(self.limits.monthly, self.monthly_used)

    @property
    def daily_remaining(self) -> int | None:
        """For this user: the organization's day, or their own cap if that is nearer."""
        own = _left(self.limits.member, self.member_used)
        return _least(_left(self.limits.daily, self.daily_used), own)

    @property
    def remaining(self) -> int | None:
        return _least(self.daily_remaining, self.monthly_remaining)

    @property
    def budget_remaining(self) -> Decimal | None:
        budget = self.limits.budget
        return None if budget is None else max(Decimal(0), budget - self.month_cost)


def usage_of(user: User, meter: str) -> QuotaUsage:
    limits = limits_for(user, meter)
    if user.organization_id is None:
        return QuotaUsage(meter, limits)
    day = counters.today()
    month, today, member, money = counters.read(
        *counters.unit_keys(user.organization_id, meter, day, user.pk),
        counters.money_key(user.organization_id, day),
    )
    cost = counters.to_dollars(money.used)
    return QuotaUsage(meter, limits, month.used, today.used, member.used, cost)


def total_cost(organization_id: int | None) -> Decimal:
    months = Counter.objects.filter(organization=organization_id, meter=counters.MONEY)
    return counters.to_dollars(months.aggregate(total=Sum("used"))["total"])


def _left(limit: int | None, used: int) -> int | None:
    return None if limit is None else max(0, limit - used)


def _least(*counts: int | None) -> int | None:
    return min((count for count in counts if count is not None), default=None)
