"""The page on which users see what they have left, and what they have spent."""

from django.http import HttpResponse
from django.shortcuts import render

from apps.accounts.models import User
from apps.accounts.requests import UserRequest
from apps.console.usage import charts
from apps.generations import reports
from apps.generations.models import Generation
from apps.generations.purposes import purpose_label
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.quotas.models import Meter
from apps.quotas.refusals import next_monthly_reset, next_reset
from apps.quotas.usage import usage_of

DAYS = 30
RECENT_CALLS = 12


def usage(request: UserRequest) -> HttpResponse:
    user = request.user
    rows = reports.last_days(DAYS).filter(user=user)
    recent = Generation.objects.filter(user=user).defer("made").order_by("-pk")[:RECENT_CALLS]
    context = {
        **allowance(user),
        "exempt": _is_exempt(user),
        "shared_spend": charts.spent(rows.filter(metered=True)),
        "own_spend": charts.spent(rows.filter(metered=False)),
        "totals": reports.totals(rows),
        "charts": charts.charts_of(rows, DAYS),
        "calls": [(purpose_label(call.purpose), call) for call in recent],
    }
    return render(request, "console/usage.html", context)


def allowance(user: User) -> dict[str, object]:
    """What `console/allowance.html` draws."""
    meters = [(meter.label, usage_of(user, meter)) for meter in Meter]
    return {
        "meters": meters,
        "money": meters[0][1],
        "day_resets": next_reset(),
        "month_resets": next_monthly_reset(),
        "has_estimates": reports.month_has_estimates(user.organization_id),
    }


def _is_exempt(user: User) -> bool:
    try:
        return not routes_for(user)[0].metered
    except NoProvider:
        return False
