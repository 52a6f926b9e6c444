from decimal import Decimal
from typing import Any

from django.conf import settings
from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Organization

DEFAULT_PLAN = "standard"
PLAN_NAMES = {
    "Free": pgettext_lazy("plan", "Free"),
    "Standard": pgettext_lazy("plan", "Standard"),
    "School": pgettext_lazy("plan", "School"),
}
OPTIONAL: dict[str, Any] = {"null": True, "blank": True}
DOLLARS: dict[str, Any] = {
    "max_digits": 12,
    "decimal_places": 4,
    "validators": [MinValueValidator(Decimal(0))],
}


class Meter(models.TextChoices):
    TURNS = "turns", _("Tutor turns")
    GENERATIONS = "generations", _("Generations")


class Plan(models.Model):
    slug = models.SlugField(primary_key=True)
    name = models.CharField(_("name"), max_length=80)
    daily_generations = models.PositiveIntegerField(_("generations a day"))
    monthly_generations = models.PositiveIntegerField(_("generations a month"))
    daily_turns = models.PositiveIntegerField(_("tutor turns a day"))
    monthly_turns = models.PositiveIntegerField(_("tutor turns a month"))
    monthly_budget = models.DecimalField(_("budget a month, in US dollars"), **DOLLARS)

    class Meta:
        verbose_name = _("plan")
        verbose_name_plural = _("plans")
        ordering = ["monthly_budget"]

    def __str__(self) -> str:
        """A name that staff have not changed is translated."""
        return str(PLAN_NAMES.get(self.name, self.name))


class Quota(models.Model):
    """An organization's plan, and where it departs from it. An empty field follows the plan."""

    organization = models.OneToOneField(
        Organization, models.CASCADE, primary_key=True, verbose_name=_("organization")
    )
    plan = models.ForeignKey(Plan, models.PROTECT, default=DEFAULT_PLAN, verbose_name=_("plan"))
    daily_generations = models.PositiveIntegerField(_("generations a day"), **OPTIONAL)
    monthly_generations = models.PositiveIntegerField(_("generations a month"), **OPTIONAL)
    daily_turns = models.PositiveIntegerField(_("tutor turns a day"), **OPTIONAL)
    monthly_turns = models.PositiveIntegerField(_("tutor turns a month"), **OPTIONAL)
    monthly_budget = models.DecimalField(_("budget a month, in US dollars"), **DOLLARS, **OPTIONAL)
    member_generations = models.PositiveIntegerField(_("generations a day per member"), **OPTIONAL)
    member_turns = models.PositiveIntegerField(_("tutor turns a day per member"), **OPTIONAL)

    class Meta:
        verbose_name = _("quota")
        verbose_name_plural = _("quotas")

    def __str__(self) -> str:
        return str(self.organization)


class Counter(models.Model):
    """Use in one UTC day or month. A new period is a new row, so nothing is ever reset.

    The meter "money" counts billionths of a dollar: SQLite would add decimals as floats.
    """

    key = models.CharField(primary_key=True, max_length=80)
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+")
    meter = models.CharField(max_length=12)
    used = models.BigIntegerField(default=0)
    held = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.key


class Reservation(models.Model):
    """One user action, from its start until its unit is kept or refunded."""

    class State(models.TextChoices):
        OPEN = "open"
        KEPT = "kept"
        REFUNDED = "refunded"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    organization = models.ForeignKey(Organization, models.CASCADE, null=True, related_name="+")
    meter = models.CharField(max_length=12, choices=Meter)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    # The day whose counters gave the unit; none while the action has needed no unit.
    counted_on = models.DateField(null=True)
    # The process that does the work. A job's reservation has none, and lasts as long as the job.
    holder = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["created_at"], condition=models.Q(state="open"), name="open_reservations"
            )
        ]

    def __str__(self) -> str:
        return f"{self.meter} {self.pk}"
