from decimal import Decimal
from typing import Any

from django.conf import settings
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Organization
from apps.quotas.models import Reservation

RATE: dict[str, Any] = {
    "max_digits": 12,
    "decimal_places": 6,
    "validators": [MinValueValidator(Decimal(0))],
}


class Status(models.TextChoices):
    PENDING = "pending", pgettext_lazy("call", "Pending")
    COMPLETED = "completed", pgettext_lazy("call", "Completed")
    FAILED = "failed", pgettext_lazy("call", "Failed")


class Spending(models.Model):
    """Who spent, on what. It outlives the account, without its name."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        db_index=False,
        verbose_name=_("user"),
    )
    organization = models.ForeignKey(
        Organization,
        models.SET_NULL,
        null=True,
        related_name="+",
        db_index=False,
        verbose_name=_("organization"),
    )
    purpose = models.CharField(_("purpose"), max_length=40)
    provider = models.CharField(_("provider"), max_length=40)
    model = models.CharField(_("model"), max_length=200)
    metered = models.BooleanField(_("on a shared key"))

    class Meta:
        abstract = True


class Generation(Spending):
    """The ledger: one row per call. It holds neither the prompt nor the answer."""

    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    finish = models.CharField(_("finish reason"), max_length=10, blank=True)
    input_tokens = models.PositiveIntegerField(_("input tokens"), default=0)
    output_tokens = models.PositiveIntegerField(_("output tokens"), default=0)
    cache_read_tokens = models.PositiveIntegerField(_("cache read tokens"), default=0)
    cache_write_tokens = models.PositiveIntegerField(_("cache write tokens"), default=0)
    reasoning_tokens = models.PositiveIntegerField(_("reasoning tokens"), default=0)
    estimated = models.BooleanField(_("tokens are estimated"), default=False)
    cost_usd = models.DecimalField(_("cost"), max_digits=15, decimal_places=9, null=True)
    price_estimated = models.BooleanField(_("price is estimated"), default=False, db_default=False)
    latency_ms = models.PositiveIntegerField(_("latency in ms"), null=True)
    error_code = models.CharField(_("cause"), max_length=40, blank=True)
    error_message = models.TextField(_("error"), blank=True)
    made = models.JSONField(null=True)  # what the call led to, such as an invitation's version
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    reservation = models.ForeignKey(Reservation, models.SET_NULL, null=True, related_name="+")
    job_id = models.BigIntegerField(null=True)
    holder = models.CharField(max_length=32, blank=True)
    held = models.BigIntegerField(default=0)

    class Meta:
        verbose_name = _("ledger row")
        verbose_name_plural = _("ledger")
        indexes = [
            models.Index(fields=["user", "-id"]),
            # One for each filter of the admin, alone or with a month, so that none costs a scan.
            models.Index(fields=["created_at", "id"]),
            models.Index(fields=["organization", "created_at", "id"]),
            models.Index(fields=["purpose", "created_at", "id"]),
            models.Index(fields=["model", "created_at", "id"]),
            models.Index(
                fields=["created_at", "id"],
                condition=models.Q(status="failed"),
                name="failed_calls",
            ),
            models.Index(
                fields=["created_at"], condition=models.Q(status="pending"), name="pending_calls"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.purpose} {self.pk}"

    @property
    def tokens_used(self) -> int:
        cached = self.cache_read_tokens + self.cache_write_tokens
        return self.input_tokens + self.output_tokens + self.reasoning_tokens + cached


class DailyTotal(Spending):
    """The ledger summed as it is written, so that no report has to read it row by row."""

    key = models.CharField(primary_key=True, max_length=32)
    day = models.DateField(db_index=True)
    calls = models.BigIntegerField(default=0)
    failed = models.BigIntegerField(default=0)
    unpriced = models.BigIntegerField(default=0)
    price_estimated = models.BigIntegerField(default=0, db_default=0)
    tokens = models.BigIntegerField(default=0)
    nanodollars = models.BigIntegerField(default=0)
    latency_ms = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["user", "day"]),
            models.Index(fields=["organization", "day"]),
        ]

    def __str__(self) -> str:
        return f"{self.day} {self.purpose}"


class Price(models.Model):
    """Staff's price for a model, in US dollars per million tokens. It overrides the list price."""

    model = models.CharField(
        _("model"),
        max_length=200,
        unique=True,
        help_text=_("Such as gpt-6-luna, or llama3 for a model on your own server."),
    )
    input = models.DecimalField(_("input, $ per million tokens"), **RATE)
    output = models.DecimalField(_("output and reasoning, $ per million tokens"), **RATE)
    cache_read = models.DecimalField(
        _("cache read, $ per million tokens"),
        null=True,
        blank=True,
        help_text=_("If empty, the input price applies."),
        **RATE,
    )
    cache_write = models.DecimalField(
        _("cache write, $ per million tokens"),
        null=True,
        blank=True,
        help_text=_("If empty, the input price applies."),
        **RATE,
    )

    class Meta:
        verbose_name = _("price")
        verbose_name_plural = _("prices")
        ordering = ["model"]

    def __str__(self) -> str:
        return self.model
