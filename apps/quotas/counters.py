"""Counters that no race can push past their limit.

A transaction takes them in one order (month, day, member, money), so that two cannot deadlock.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date
from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

from django.utils import timezone

from apps.core.database import execute, fetch, returning

MONEY = "money"
_BILLION = 10**9
_NO_LIMIT = 2**62

# One conditional UPDATE, so two requests cannot both take the last unit.
_TAKE = """
    INSERT INTO quotas_counter AS counter (key, organization_id, meter, used, held)
    VALUES (%(key)s, %(organization)s, %(meter)s, %(used)s, %(held)s)
    ON CONFLICT (key) DO UPDATE
    SET used = counter.used + excluded.used, held = counter.held + excluded.held
    WHERE counter.used + counter.held <= %(room)s
"""
_TAKE_EACH = """
    INSERT INTO quotas_counter AS counter (key, organization_id, meter, used, held) VALUES {rows}
    ON CONFLICT (key) DO UPDATE SET used = counter.used + 1
    WHERE counter.used < CASE counter.key {limits} END
    RETURNING key
"""
_ADJUST = """
    UPDATE quotas_counter SET used = used + %(used)s, held = held + %(held)s WHERE key = %(key)s
"""


@dataclass(frozen=True)
class Key:
    organization_id: int
    meter: str
    period: str
    member_id: int | None = None

    def __str__(self) -> str:
        return f"{self.organization_id}:{self.meter}:{self.period}:{self.member_id or ''}"


class Count(NamedTuple):
    used: int = 0
    held: int = 0


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def unit_keys(organization_id: int, meter: str, day: date, member_id: int | None) -> list[Key]:
    """The month's, the day's and, if there is a member, their own counter."""
    keys = [Key(organization_id, meter, f"{day:%Y-%m}"), Key(organization_id, meter, str(day))]
    return [*keys, Key(organization_id, meter, str(day), member_id)] if member_id else keys


def money_key(organization_id: int, day: date) -> Key:
    return Key(organization_id, MONEY, f"{day:%Y-%m}")


def to_nano(dollars: Decimal) -> int:
    return int((dollars * _BILLION).to_integral_value(ROUND_CEILING))


def to_dollars(nano: int | None) -> Decimal:
    return Decimal(nano or 0) / _BILLION


def take(key: Key, limit: int | None, *, used: int = 0, held: int = 0) -> bool:
    """Add to the counter, unless `used` and `held` together would pass the limit."""
    room = min(_NO_LIMIT, _NO_LIMIT if limit is None else limit) - used - held
    values = {"key": str(key), "organization": key.organization_id, "meter": key.meter}
    return room >= 0 and bool(execute(_TAKE, values | {"used": used, "held": held, "room": room}))


def take_one_of_each(limits: Mapping[Key, int | None]) -> list[Key]:
    """Add 1 to each counter, in one statement. If any is full, the caller must roll back."""
    if closed := [key for key, limit in limits.items() if limit == 0]:
        return closed
    sql = _TAKE_EACH.format(
        rows=", ".join(["(%s, %s, %s, 1, 0)"] * len(limits)),
        limits="WHEN %s THEN %s " * len(limits),
    )
    values = [each for key in limits for each in (str(key), key.organization_id, key.meter)]
    bounds = [each for key, limit in limits.items() for each in (str(key), limit or _NO_LIMIT)]
    taken = {key for (key,) in returning(sql, values + bounds)}
    return [key for key in limits if str(key) not in taken]


def adjust(key: Key, used: int = 0, held: int = 0) -> None:
    execute(_ADJUST, {"key": str(key), "used": used, "held": held})


def read(*keys: Key) -> list[Count]:
    marks = ", ".join(["%s"] * len(keys))
    sql = f"SELECT key, used, held FROM quotas_counter WHERE key IN ({marks})"
    found = {key: Count(used, held) for key, used, held in fetch(sql, *map(str, keys))}
    return [found.get(str(key), Count()) for key in keys]
