from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.console.connections.overview import Overview, ProviderStatus
from apps.generations.models import Price
from apps.providers.registry import providers

PLAIN = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


def key_field(required: bool) -> forms.CharField:
    """A password field: it is never filled in again, not even on a refused form."""
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=_("API key"), required=required, max_length=1100, widget=widget)


def text_field(label: Any, required: bool, example: str = "", **options: Any) -> forms.CharField:
    widget = forms.TextInput(PLAIN | {"placeholder": example})
    return forms.CharField(label=label, required=required, max_length=500, widget=widget, **options)


def _keyed_providers() -> list[tuple[str, str]]:
    return [(name, about.title) for name, about in providers().items() if about.needs_key]


class PastedKey(forms.Form):
    provider = forms.ChoiceField(
        label=_("The key is from"), choices=_keyed_providers, widget=forms.RadioSelect
    )
    key = key_field(required=True)


class OwnServer(forms.Form):
    address = text_field(_("Address"), True, "http://localhost:11434/v1")
    model = text_field(_("Model"), False, "qwen3:8b")
    model.help_text = _("For Ollama, leave this empty to choose among its installed models.")
    key = key_field(required=False)
    key.label = _("API key, if the server needs one")

    def offer(self, models: list[str]) -> None:
        """Show the model as a choice among these."""
        self.fields["model"].widget = forms.Select(choices=[(name, name) for name in models])
        self.fields["model"].help_text = _("These are installed in Ollama.")


class PriceForm(forms.ModelForm[Price]):
    class Meta:
        model = Price
        fields = ["input", "output"]
        help_texts = {"output": _("From the provider's price list. Enter 0 if it is free.")}

    def __init__(self, status: ProviderStatus, data: Any = None) -> None:
        super().__init__(data, auto_id=f"{status.about.name}-price-%s")


class ChoiceForm(forms.Form):
    provider = forms.ChoiceField(label=_("Provider"))

    def __init__(self, seen: Overview) -> None:
        super().__init__(initial={"provider": seen.choice})
        offered = [
            (name, each.about.title)
            for name, each in seen.providers.items()
            if each.connected or name == seen.choice
        ]
        field: Any = self.fields["provider"]
        field.choices = [("auto", _("Automatic")), *offered]


class ProviderForm(forms.Form):
    key = key_field(required=False)
    model = text_field(_("Model"), False)

    def __init__(self, status: ProviderStatus, data: Any = None) -> None:
        name = status.about.name
        super().__init__(data, auto_id=f"{name}-%s", initial={"model": status.stored_model})
        hints = {"placeholder": status.model_name, "list": f"{name}-listed"}
        self.fields["model"].widget.attrs |= hints
        if status.stored_key != "none":
            self.fields["key"].help_text = _("A key is stored. Leave this empty to keep it.")
        self.fields["model"].help_text = (
            _("Any model on a key that you enter here; otherwise one of: %(models)s.")
            % {"models": ", ".join(status.listed_models)}
            if status.listed_models and status.about.needs_key
            else _("Optional. On a shared key, only a model that staff have listed.")
        )


class AddressForm(forms.Form):
    address = text_field(
        _("Address, for the whole site"),
        False,
        help_text=_("Keys that were stored for another address are not sent to this one."),
    )
    model = text_field(_("Model that everybody gets"), False)

    def __init__(self, status: ProviderStatus, data: Any = None) -> None:
        about = status.about
        initial = {"address": status.site_address, "model": status.site_model}
        super().__init__(data, auto_id=f"{about.name}-site-%s", initial=initial)
        example = about.base_url or "http://localhost:11434/v1"
        self.fields["address"].widget.attrs["placeholder"] = example
        self.fields["model"].widget.attrs["placeholder"] = about.default_model
        if status.address_is_fixed:
            del self.fields["address"]
