"""The one thing that a learner should know about their limits before the next turn."""

from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.generations.actions import ORDINARY_TURN, with_headroom
from apps.generations.prices import tariff_for
from apps.providers.types import Route
from apps.quotas import refusals
from apps.quotas.models import Meter
from apps.quotas.usage import QuotaUsage, usage_of

FEW_TURNS = 15
LOW_BUDGET = Decimal("0.1")  # of the whole


@dataclass(frozen=True)
class Notice:
    text: str
    used_up: bool = False  # the next turn would be refused


def turn_notice(user: User, route: Route) -> Notice | None:
    """About the limit that the user will meet first, if it is near."""
    if not route.metered or not user.organization_id:
        return None
    usage = usage_of(user, Meter.TURNS)
    money, budget, turns = usage.budget_remaining, usage.limits.budget, usage.remaining
    if money is None or budget is None or turns is None:
        return None
    if turns == 0:
        return Notice(_used_up(usage).detail, used_up=True)
    if turns > FEW_TURNS and money > budget * LOW_BUDGET and money > 1:
        return None
    each = tariff_for(route).cost(with_headroom(route, ORDINARY_TURN)) or Decimal(0)
    if not money or money < each:
        return Notice(refusals.budget(budget).detail, used_up=True)
    if turns <= FEW_TURNS and money >= each * turns:
        left = ngettext("%(count)s tutor turn left.", "%(count)s tutor turns left.", turns)
        by_month = turns == usage.monthly_remaining
        resets = refusals.month_resets() if by_month else refusals.day_resets()
        return Notice(f"{left % {'count': turns}} {resets}")
    if turns <= FEW_TURNS or money <= budget * LOW_BUDGET:
        low = _("The budget for this month is nearly spent.")
        return Notice(f"{low} {refusals.month_resets()}")
    return None


def _used_up(usage: QuotaUsage) -> refusals.OverQuota:
    limits = usage.limits
    if usage.monthly_remaining == 0:
        return refusals.monthly(usage.meter, limits.monthly)
    if limits.daily is not None and usage.daily_used >= limits.daily:
        return refusals.daily(usage.meter, limits.daily)
    return refusals.member(usage.meter, limits.member)
