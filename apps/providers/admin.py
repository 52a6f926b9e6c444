"""Staff list models here. Connections hold keys, and so have no admin at all."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget

from apps.core.forms import errors_on
from apps.providers.editing import clean_model
from apps.providers.models import ListedModel
from apps.providers.registry import provider_named, providers


def _providers() -> list[tuple[str, str]]:
    return [(name, about.title) for name, about in providers().items() if name != "local"]


class ListingForm(forms.ModelForm[ListedModel]):
    provider = forms.ChoiceField(
        label=_("Provider"), choices=_providers, widget=UnfoldAdminSelectWidget
    )

    class Meta:
        model = ListedModel
        fields = ["provider", "model"]
        help_texts = {
            "model": _("Users may choose it on a shared key, provided that it has a price.")
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            with errors_on(self):
                data["model"] = clean_model(provider_named(data["provider"]), data["model"])
        return data


@admin.register(ListedModel)
class ListedModelAdmin(ModelAdmin):
    form = ListingForm
    list_display = ["model", "provider"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Users' choices point at a listing, so it may go but not turn into another."""
        return False
