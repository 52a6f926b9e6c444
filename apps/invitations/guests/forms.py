from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.invitations.models import MAX_PASSES, Household


class HouseholdForm(forms.ModelForm[Household]):
    class Meta:
        model = Household
        fields = ["name", "passes", "phone", "email"]
        widgets = {"phone": forms.TelInput()}


class AnsweredHouseholdForm(HouseholdForm):
    attending = forms.IntegerField(
        label=_("Confirmed"),
        help_text=_("For an answer that came by phone. 0 is a no; empty is no answer yet."),
        min_value=0,
        max_value=MAX_PASSES,
        required=False,
        show_hidden_initial=True,
    )

    def changes(self) -> dict[str, Any]:
        """Without `attending` unless it was touched: the guest may have answered meanwhile."""
        touched = "attending" in self.changed_data
        return {k: v for k, v in self.cleaned_data.items() if k != "attending" or touched}


class LinesField(forms.CharField):
    """A browser counts a line break as one character, and sends two."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class AnswerForm(forms.Form):
    attending = forms.IntegerField(min_value=0, max_value=MAX_PASSES)
    message = LinesField(max_length=500, required=False)


class ListForm(forms.Form):
    file = forms.FileField(
        label=_("Your list, as Excel or CSV"),
        help_text=_(
            "It needs a column of names. Passes, phone and email are read if they are there."
        ),
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,text/csv"}),
    )


class MessageForm(forms.Form):
    share_message = LinesField(
        label=_("WhatsApp message"),
        help_text=_(
            "{guest} becomes the household, {passes} its passes, {name} the event, and {date} and "
            "{time} when it is. The link goes at the end."
        ),
        max_length=600,
        required=False,
        widget=forms.Textarea({"rows": 8}),
    )
