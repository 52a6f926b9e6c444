"""What a user is told when a limit is reached."""

from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import Forbidden
from apps.quotas.counters import today
from apps.quotas.models import Meter


class OverQuota(Forbidden):
    pass


def next_reset() -> datetime:
    return datetime.combine(today() + timedelta(days=1), time(), UTC)


def daily(meter: str, limit: int | None) -> OverQuota:
    used_up = (
        _("Your organization has used today's %(limit)s tutor turns.")
        if meter == Meter.TURNS
        else _("Your organization has used today's %(limit)s generations.")
    )
    return OverQuota("daily_quota_exceeded", f"{used_up % {'limit': limit}} {_resets()}")


def member(meter: str, limit: int | None) -> OverQuota:
    used_up = (
        _("You have used your %(limit)s tutor turns for today.")
        if meter == Meter.TURNS
        else _("You have used your %(limit)s generations for today.")
    )
    return OverQuota("daily_quota_exceeded", f"{used_up % {'limit': limit}} {_resets()}")


def monthly(meter: str, limit: int | None) -> OverQuota:
    used_up = (
        _("Your organization has used this month's %(limit)s tutor turns.")
        if meter == Meter.TURNS
        else _("Your organization has used this month's %(limit)s generations.")
    )
    return OverQuota("monthly_quota_exceeded", f"{used_up % {'limit': limit}} {_upgrade()}")


def budget(limit: Decimal | None) -> OverQuota:
    used_up = _("What is left of this month's budget of $%(budget)s does not cover this request.")
    return OverQuota("budget_exceeded", f"{used_up % {'budget': f'{limit:.2f}'}} {_upgrade()}")


def _resets() -> str:
    local = timezone.localtime(next_reset())
    if local.time() == time():
        return _("The count resets at 00:00 UTC.")
    return _("The count resets at 00:00 UTC (%(time)s your time).") % {"time": f"{local:%H:%M}"}


def _upgrade() -> str:
    return _("Ask the staff for a larger plan, or use a key of your own.")
