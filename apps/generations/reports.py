"""Where the money went, read from the daily totals."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import Q, QuerySet, Sum

from apps.generations.models import DailyTotal
from apps.quotas.counters import to_dollars, today

_SUMS = {
    "n_calls": Sum("calls", default=0),
    "n_failed": Sum("failed", default=0),
    "n_cached": Sum("calls", filter=Q(provider="cache"), default=0),
    "n_unpriced": Sum("unpriced", default=0),
    "n_estimated": Sum("price_estimated", default=0),
    "n_tokens": Sum("tokens", default=0),
    "n_nano": Sum("nanodollars", default=0),
    "n_ms": Sum("latency_ms", filter=~Q(provider="cache"), default=0),
}


@dataclass(frozen=True)
class Totals:
    name: Any = None
    calls: int = 0
    failed: int = 0
    cache_hits: int = 0
    unpriced_calls: int = 0  # their cost is unknown, so `cost_usd` leaves it out
    price_estimated_calls: int = 0  # they are in `cost_usd` at the cautious estimate
    tokens_used: int = 0
    cost_usd: Decimal = Decimal(0)
    average_latency_ms: int | None = None


def last_days(days: int) -> QuerySet[DailyTotal]:
    return DailyTotal.objects.filter(day__gt=today() - timedelta(days=days))


def month_has_estimates(organization_id: int | None) -> bool:
    """Whether the estimate for unpriced models is part of this month's spend."""
    rows = DailyTotal.objects.filter(organization=organization_id, day__gte=today().replace(day=1))
    return bool(organization_id) and rows.filter(price_estimated__gt=0).exists()


def totals(rows: QuerySet[DailyTotal]) -> Totals:
    return _totals(None, rows.aggregate(**_SUMS))


def totals_by(rows: QuerySet[DailyTotal], field: str) -> list[Totals]:
    """Most expensive first."""
    groups = rows.values(field).annotate(**_SUMS).order_by("-n_nano", "-n_calls")
    return [_totals(group[field], group) for group in groups]


def totals_by_day(rows: QuerySet[DailyTotal], days: int) -> list[Totals]:
    """One for each of the last days, oldest first, with the quiet ones too."""
    span: list[date] = [today() - timedelta(days=ago) for ago in reversed(range(days))]
    found = {total.name: total for total in totals_by(rows.filter(day__gte=span[0]), "day")}
    return [found.get(day) or Totals(day) for day in span]


def stats(rows: QuerySet[DailyTotal]) -> dict[str, Any]:
    return {
        **vars(totals(rows)),
        **{f"by_{field}": totals_by(rows, field) for field in ("provider", "model", "purpose")},
        "by_day": totals_by_day(rows, 30),
    }


def _totals(name: Any, sums: dict[str, Any]) -> Totals:
    real_calls = sums["n_calls"] - sums["n_cached"]
    return Totals(
        name=name,
        calls=sums["n_calls"],
        failed=sums["n_failed"],
        cache_hits=sums["n_cached"],
        unpriced_calls=sums["n_unpriced"],
        price_estimated_calls=sums["n_estimated"],
        tokens_used=sums["n_tokens"],
        cost_usd=to_dollars(sums["n_nano"]),
        average_latency_ms=sums["n_ms"] // real_calls if real_calls else None,
    )
