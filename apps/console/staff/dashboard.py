"""Where the money went and how the providers are doing, without reading the ledger."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from apps.console.usage import charts
from apps.generations import reports
from apps.generations.admin import price_form_url
from apps.generations.models import DailyTotal
from apps.generations.prices import staff_price
from apps.generations.reports import Totals
from apps.jobs.models import Job, Status
from apps.providers import breaker
from apps.providers.registry import providers

SPANS = {"7": 7, "30": 30, "90": 90}
FAILED_JOBS_SHOWN = 8


@dataclass(frozen=True)
class Health:
    name: str
    calls: int
    error_rate: str
    latency: str


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    days = SPANS.get(request.GET.get("days", ""), 30)
    shared = request.GET.get("keys") != "own"
    rows = reports.last_days(days)
    real = rows.exclude(provider="cache")
    drawn = real.filter(metered=shared)
    everything = reports.totals(rows)
    return context | {
        "title": _("Dashboard"),
        "days": days,
        "spans": SPANS.values(),
        "shared": shared,
        "shared_spend": charts.spent(real.filter(metered=True)),
        "own_spend": charts.spent(real.filter(metered=False)),
        "health": _health(everything),
        "cache_hits": everything.cache_hits,
        "unpriced": _unpriced(real),
        "charts": charts.charts_of(drawn, days),
        "by_organization": charts.spend_by(
            drawn, "organization__name", lambda name: name or _("No organization")
        ),
        "providers": [_health(total) for total in reports.totals_by(real, "provider")],
        "breakers": [(_title(state.provider), state) for state in _breakers()],
        "failed_jobs": _failed_jobs(),
    }


def _health(total: Totals) -> Health:
    calls, latency = total.calls - total.cache_hits, total.average_latency_ms
    return Health(
        name=_title(total.name),
        calls=calls,
        error_rate=f"{number_format(round(100 * total.failed / calls, 1), 1)}%" if calls else "–",
        latency="–" if latency is None else f"{number_format(round(latency / 1000, 2), 2)} s",
    )


def _title(provider: str) -> str:
    return str(providers()[provider].title) if provider in providers() else provider


def _unpriced(rows: QuerySet[DailyTotal]) -> list[tuple[Totals, str]]:
    """Models that run on a shared key and still have no price, with the page that adds one."""
    rows = rows.filter(Q(unpriced__gt=0) | Q(price_estimated__gt=0), metered=True)
    models = rows.values_list("provider", "model").distinct()
    rows = rows.filter(model__in=[pair[1] for pair in models if not staff_price(*pair)])
    return [(total, price_form_url(total.name)) for total in reports.totals_by(rows, "model")]


def _breakers() -> list[breaker.State]:
    """Each user's own key has a breaker: of the closed ones, show each provider's worst."""
    states = sorted(breaker.states(), key=lambda state: state.outcomes.count(False))
    closed = {state.provider: state for state in states if state.state == "closed"}
    return [*(state for state in states if state.state != "closed"), *closed.values()]


def _failed_jobs() -> QuerySet[Job]:
    failed = Job.objects.filter(status=Status.FAILED, parent=None).select_related("owner")
    shown = failed.only("kind", "error_code", "ended_at", "owner__username")
    return shown.order_by("-pk")[:FAILED_JOBS_SHOWN]
