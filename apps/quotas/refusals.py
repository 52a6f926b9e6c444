"""What a user is told when a limit is reached."""

from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Forbidden
from apps.quotas.counters import today
from apps.quotas.models import Meter


class OverQuota(Forbidden):
    pass


class BudgetHeld(AppError):
    """The budget covers the call, but not until calls in flight release what they hold."""

    status = 429

    def __init__(self) -> None:
        detail = _("Many requests are running in your organization. Try again in a moment.")
        super().__init__("budget_busy", detail)


def next_reset() -> datetime:
    return datetime.combine(today() + timedelta(days=1), time(), UTC)


def next_monthly_reset() -> datetime:
    first = (today().replace(day=1) + timedelta(days=31)).replace(day=1)
    return datetime.combine(first, time(), UTC)


def daily(meter: str, limit: int | None) -> OverQuota:
    used_up = (
        _("Your organization has used today's %(limit)s tutor turns.")
        if meter == Meter.TURNS
        else _("Your organization has used today's %(limit)s generations.")
    )
    return OverQuota("daily_quota_exceeded", f"{used_up % {'limit': limit}} {day_resets()}")


def member(meter: str, limit: int | None) -> OverQuota:
    used_up = (
        _("You have used your %(limit)s tutor turns for today.")
        if meter == Meter.TURNS
        else _("You have used your %(limit)s generations for today.")
    )
    return OverQuota("daily_quota_exceeded", f"{used_up % {'limit': limit}} {day_resets()}")


def monthly(meter: str, limit: int | None) -> OverQuota:
    used_up = (
        _("Your organization has used this month's %(limit)s tutor turns.")
        if meter == Meter.TURNS
        else _("Your organization has used this month's %(limit)s generations.")
    )
    return OverQuota("monthly_quota_exceeded", f"{used_up % {'limit': limit}} {_remedy()}")


def budget(limit: Decimal | None) -> OverQuota:
    used_up = _("What is left of this month's budget of $%(budget)s does not cover this request.")
    return OverQuota("budget_exceeded", f"{used_up % {'budget': f'{limit:.2f}'}} {_remedy()}")


def day_resets() -> str:
    local = timezone.localtime(next_reset())
    if local.time() == time():
        return _("The count resets at 00:00 UTC.")
    return _("The count resets at 00:00 UTC (%(time)s your time).") % {"time": f"{local:%H:%M}"}


def month_resets() -> str:
    local = timezone.localtime(next_monthly_reset())
    when = {"date": date_format(local, "DATE_FORMAT"), "time": f"{local:%H:%M}"}
    return _("It resets on %(date)s at %(time)s your time.") % when


def _remedy() -> str:
    sooner = _("To go on sooner, ask the staff for a larger plan, or use a key of your own.")
    return f"{month_resets()} {sooner}"
