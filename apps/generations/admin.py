"""The ledger, prices, and the models that users may choose on a shared key."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget

from apps.accounts.models import User
from apps.core.admin_base import RecordAdmin, StaffAdmin
from apps.core.downloads import csv_download
from apps.core.forms import errors_on
from apps.generations.export import ledger_table
from apps.generations.filters import ByModel, ByMonth, ByPurpose
from apps.generations.models import Generation, Price
from apps.generations.prices import cost_in_words, has_price, models_priced_by, needed_by_a_listing
from apps.generations.purposes import purpose_label
from apps.providers.editing import clean_model
from apps.providers.models import ListedModel
from apps.providers.registry import provider_named, providers
from apps.quotas.counters import today


@admin.register(Generation)
class LedgerAdmin(RecordAdmin):
    list_display = [
        "when",
        "user",
        "organization",
        "what_for",
        "model",
        "metered",
        "status",
        "tokens",
        "cost",
    ]
    fields = [
        "created_at",
        "user",
        "organization",
        "purpose",
        "provider",
        "model",
        "metered",
        "status",
        "error_code",
        "finish",
        "input_tokens",
        "output_tokens",
        "reasoning_tokens",
        "cache_read_tokens",
        "cache_write_tokens",
        "estimated",
        "cost",
        "latency_ms",
    ]
    list_filter = [ByMonth, "status", ByPurpose, ByModel, "organization"]
    list_select_related = ["user", "organization"]
    list_before_template = "admin/generations/export.html"
    search_fields = ["user__username"]
    search_help_text = _("A user's whole name")

    @admin.display(description=_("created"))
    def when(self, row: Generation) -> str:
        return date_format(localtime(row.created_at), "SHORT_DATETIME_FORMAT")

    @admin.display(description=_("purpose"))
    def what_for(self, row: Generation) -> str:
        return purpose_label(row.purpose)

    @admin.display(description=_("tokens"))
    def tokens(self, row: Generation) -> int:
        return row.tokens_used

    @admin.display(description=_("cost"))
    def cost(self, row: Generation) -> str:
        return cost_in_words(row.cost_usd, row.price_estimated)

    def get_ordering(self, request: HttpRequest) -> list[str]:
        """In the order of the index that finds the rows."""
        return ["-id"] if request.GET.get("q") else ["-created_at", "-id"]

    def get_search_results(
        self, request: HttpRequest, rows: QuerySet[Generation], name: str
    ) -> tuple[QuerySet[Generation], bool]:
        if not name.strip():
            return rows, False
        user = User.named(name.strip()).first()
        return (rows.filter(user=user) if user else rows.none()), False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.export)
        return [path("export/", view, name="generations_generation_export"), *super().get_urls()]

    def export(self, request: HttpRequest) -> FileResponse:
        try:
            rows = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            raise BadRequest("The ledger has no such filter.") from None
        return csv_download(ledger_table(rows), f"peldano-ledger-{today()}.csv")


@admin.register(Price)
class PriceAdmin(StaffAdmin):
    list_display = ["model", "input", "output", "cache_read", "cache_write", "applies_to"]
    search_fields = ["model"]

    @admin.display(description=_("applies to"))
    def applies_to(self, price: Price) -> str:
        return ", ".join(models_priced_by(price)) or str(_("No model in use"))

    def save_model(self, request: HttpRequest, obj: Price, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not models_priced_by(obj):
            warning = _("No model in use is called “%(model)s”. Check the spelling.")
            self.message_user(request, warning % {"model": obj.model}, messages.WARNING)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["model"] if obj and needed_by_a_listing(obj) else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request) and not (obj and needed_by_a_listing(obj))


def _providers() -> list[tuple[str, str]]:
    return [(name, about.title) for name, about in providers().items() if name != "local"]


def price_form_url(model: str) -> str:
    return reverse("admin:generations_price_add", query={"model": model})


class ListingForm(forms.ModelForm[ListedModel]):
    provider = forms.ChoiceField(
        label=_("Provider"), choices=_providers, widget=UnfoldAdminSelectWidget
    )

    class Meta:
        model = ListedModel
        fields = ["provider", "model"]
        help_texts = {"model": _("Users may choose it on a shared key. It must have a price.")}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            with errors_on(self):
                data["model"] = clean_model(provider_named(data["provider"]), data["model"])
        if not self.errors and not has_price(data["provider"], data["model"]):
            refusal = format_html(
                '{} <a class="plain-link" href="{}">{}</a>',
                _("This model has no price. Users may choose only models that have one."),
                price_form_url(data["model"]),
                _("Add a price"),
            )
            self.add_error("model", refusal)
        return data


@admin.register(ListedModel)
class ListedModelAdmin(StaffAdmin):
    form = ListingForm
    list_display = ["model", "provider"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Users' choices point at a listing, so it may go but not turn into another."""
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_add_permission(request)
