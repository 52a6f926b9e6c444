"""The ledger's filters in the admin. Their choices come from the daily totals."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Min, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from apps.core.quoting import storable
from apps.generations import reports
from apps.generations.models import DailyTotal, Generation
from apps.generations.purposes import purpose_label
from apps.quotas.counters import today


class LedgerFilter(admin.SimpleListFilter):
    def has_output(self) -> bool:
        return True  # or Django would ignore the filter while it has no choices to show


class ByRecentValue(LedgerFilter):
    parameter_name: str

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        recent = reports.totals_by(reports.last_days(31), self.parameter_name)
        return sorted((group.name, group.name) for group in recent)

    def queryset(self, request: Any, rows: QuerySet[Generation]) -> QuerySet[Generation]:
        value = self.value()
        return rows.filter(**{self.parameter_name: storable(value)}) if value else rows


class ByPurpose(ByRecentValue):
    title = _("purpose")
    parameter_name = "purpose"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, purpose_label(name)) for name, _ in super().lookups(request, model_admin)]


class ByModel(ByRecentValue):
    title = _("model")
    parameter_name = "model"


class ByMonth(LedgerFilter):
    title = _("month (UTC)")
    parameter_name = "month"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        first: date = DailyTotal.objects.aggregate(first=Min("day"))["first"] or today()
        months, day = [], today()
        while day >= first:
            months.append((f"{day:%Y-%m}", date_format(day, "YEAR_MONTH_FORMAT")))
            day = day.replace(day=1) - timedelta(days=1)
        return months

    def queryset(self, request: Any, rows: QuerySet[Generation]) -> QuerySet[Generation]:
        if not (month := self.value()):
            return rows
        try:
            start = datetime.strptime(month, "%Y-%m").replace(tzinfo=UTC)
            end = (start + timedelta(days=31)).replace(day=1)
        except (ValueError, OverflowError) as error:
            raise IncorrectLookupParameters(error) from None
        return rows.filter(created_at__gte=start, created_at__lt=end)
