"""Counters that no race can push past their limit.

A transaction takes them in one order (month, day, member, money), so that two cannot deadlock.
"""

from dataclasses import dataclass
from datetime import UTC, date
from decimal import ROUND_CEILING, Decimal

from django.db.models import F
from django.utils import timezone

from apps.quotas.models import Counter

MONEY = "money"
_BILLION = 10**9


@dataclass(frozen=True)
class Key:
    organization_id: int
    meter: str
    period: str
    member_id: int | None = None

    def __str__(self) -> str:
        return f"{self.organization_id}:{self.meter}:{self.period}:{self.member_id or ''}"


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def unit_keys(organization_id: int, meter: str, day: date, member_id: int | None) -> list[Key]:
    """The month's, the day's and, if the member still exists, the member's counter."""
    keys = [Key(organization_id, meter, f"{day:%Y-%m}"), Key(organization_id, meter, str(day))]
    return [*keys, Key(organization_id, meter, str(day), member_id)] if member_id else keys


def money_key(organization_id: int, day: date) -> Key:
    return Key(organization_id, MONEY, f"{day:%Y-%m}")


def to_nano(dollars: Decimal) -> int:
    return int((dollars * _BILLION).to_integral_value(ROUND_CEILING))


def to_dollars(nano: int | None) -> Decimal:
    return Decimal(nano or 0) / _BILLION


def take(key: Key, field: str, amount: int, limit: int | None) -> bool:
    """Add to `used` or `held`, unless their sum would pass the limit."""
    row = Counter.objects.filter(pk=str(key))
    if limit is not None:
        row = row.filter(used__lte=limit - amount - F("held"))
    # One conditional UPDATE, so two requests cannot both take the last unit.
    if row.update(**{field: F(field) + amount}):
        return True
    first = Counter(str(key), key.organization_id, key.meter)
    Counter.objects.bulk_create([first], ignore_conflicts=True)
    return bool(row.update(**{field: F(field) + amount}))


def adjust(key: Key, used: int = 0, held: int = 0) -> None:
    Counter.objects.filter(pk=str(key)).update(used=F("used") + used, held=F("held") + held)


def read(*keys: Key) -> list[Counter]:
    found = Counter.objects.in_bulk([str(key) for key in keys])
    return [found.get(str(key)) or Counter() for key in keys]
