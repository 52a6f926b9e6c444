from typing import Any

from django.contrib import admin
from django.db.models import CharField, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Organization
from apps.core.admin_base import StaffAdmin
from apps.core.templatetags.ui import dollars
from apps.quotas import counters
from apps.quotas.limits import limit_of
from apps.quotas.models import DEFAULT_PLAN, Counter, Meter, Plan, Quota

LIMITS = [
    "daily_turns",
    "monthly_turns",
    "daily_generations",
    "monthly_generations",
    "monthly_budget",
]


@admin.register(Plan)
class PlanAdmin(StaffAdmin):
    list_display = ["title", *LIMITS[:-1], "budget"]
    fields = ["slug", "name", *LIMITS]

    @admin.display(description=_("name"), ordering="name")
    def title(self, plan: Plan) -> str:
        return str(plan)

    @admin.display(description=_("budget a month, in US dollars"), ordering="monthly_budget")
    def budget(self, plan: Plan) -> str:
        return dollars(plan.monthly_budget)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["slug"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Every new organization starts on the default plan."""
        return self.has_change_permission(request) and not (obj and obj.pk == DEFAULT_PLAN)


@admin.register(Quota)
class QuotaAdmin(StaffAdmin):
    list_display = ["organization", "plan", "spent", "turns", "generations"]
    list_filter = ["plan"]
    list_select_related = ["organization", "plan"]
    search_fields = ["organization__name"]
    ordering = ["organization__name"]
    readonly_fields = ["organization"]
    fieldsets = [
        (None, {"fields": ["organization", "plan"]}),
        (_("Exceptions"), {"fields": LIMITS, "description": _("An empty field follows the plan.")}),
        (
            _("Daily cap per member"),
            {
                "fields": ["member_turns", "member_generations"],
                "description": _("Optional. The organization's owner can set a lower one."),
            },
        ),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Quota]:
        # An organization has no row until its first call, and staff may want to get there sooner.
        new = [Quota(organization=each) for each in Organization.objects.filter(quota=None)]
        Quota.objects.bulk_create(new, ignore_conflicts=True)
        used = {f"{meter}_used": _this_month(meter) for meter in (*Meter, counters.MONEY)}
        return super().get_queryset(request).annotate(**used)

    @admin.display(description=_("spent this month"), ordering="money_used")
    def spent(self, quota: Any) -> str:
        budget = limit_of(quota, "monthly_budget")
        return f"{dollars(counters.to_dollars(quota.money_used))} / {dollars(budget)}"

    @admin.display(description=_("tutor turns this month"), ordering="turns_used")
    def turns(self, quota: Any) -> str:
        return f"{quota.turns_used or 0} / {limit_of(quota, 'monthly_turns')}"

    @admin.display(description=_("generations this month"), ordering="generations_used")
    def generations(self, quota: Any) -> str:
        return f"{quota.generations_used or 0} / {limit_of(quota, 'monthly_generations')}"


def _this_month(meter: str) -> Subquery:
    after_id = str(counters.Key(0, meter, f"{counters.today():%Y-%m}")).removeprefix("0")
    key = Concat(OuterRef("pk"), Value(after_id), output_field=CharField())
    return Subquery(Counter.objects.filter(pk=key).values("used"))
