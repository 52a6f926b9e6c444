"""Daily totals as charts, for a user, an owner and the staff. Unknown is never drawn as free."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from apps.core.charts import Bar
from apps.core.templatetags.ui import dollars
from apps.generations import reports
from apps.generations.models import DailyTotal
from apps.generations.prices import cost_in_words
from apps.generations.purposes import purpose_label
from apps.generations.reports import Totals

MAX_BARS = 8


@dataclass(frozen=True)
class Charts:
    by_day: list[Bar]
    calls_by_day: list[Bar]
    by_purpose: list[Bar]
    by_model: list[Bar]
    incomplete: bool  # some calls have no price, and so no height


def charts_of(rows: QuerySet[DailyTotal], days: int) -> Charts | None:
    daily = reports.totals_by_day(rows, days)
    if not any(day.calls for day in daily):
        return None
    return Charts(
        by_day=[_bar(_short_date(day), day) for day in daily],
        calls_by_day=[Bar(_short_date(day), day.calls) for day in daily],
        by_purpose=spend_by(rows, "purpose", purpose_label),
        by_model=spend_by(rows.exclude(provider="cache"), "model"),
        incomplete=any(day.unpriced_calls for day in daily),
    )


def spend_by(
    rows: QuerySet[DailyTotal], field: str, label: Callable[[Any], str] = str
) -> list[Bar]:
    """The most expensive few, and one bar for all the rest."""
    groups = reports.totals_by(rows, field)
    bars = [_bar(label(group.name), group) for group in groups[:MAX_BARS]]
    rest = groups[MAX_BARS:]
    return [*bars, _bar(_("All others"), _sum(rest))] if rest else bars


def cost_text(total: Totals) -> str:
    known = cost_in_words(total.cost_usd, total.price_estimated_calls > 0)
    if not total.unpriced_calls:
        return known
    return f"{known} + {dollars(None)}" if total.cost_usd else dollars(None)


def spent(rows: QuerySet[DailyTotal]) -> str:
    return cost_text(reports.totals(rows))


def _bar(label: str, total: Totals) -> Bar:
    return Bar(label, float(total.cost_usd), cost_text(total))


def _short_date(day: Totals) -> str:
    return date_format(day.name, "j M")


def _sum(groups: Sequence[Totals]) -> Totals:
    return Totals(
        cost_usd=sum((group.cost_usd for group in groups), Totals().cost_usd),
        unpriced_calls=sum(group.unpriced_calls for group in groups),
        price_estimated_calls=sum(group.price_estimated_calls for group in groups),
    )
