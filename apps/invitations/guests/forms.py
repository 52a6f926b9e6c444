from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.invitations.guests import questions
from apps.invitations.models import MAX_PASSES, Household


class HouseholdForm(forms.ModelForm[Household]):
    class Meta:
        model = Household
        fields = ["name", "passes", "phone", "email", "table"]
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


class CheckInForm(forms.Form):
    count = forms.IntegerField(min_value=1, max_value=MAX_PASSES)
    seen = forms.IntegerField(min_value=0, max_value=MAX_PASSES)


class QuestionForm(forms.Form):
    id = forms.CharField(required=False, widget=forms.HiddenInput)
    label = forms.CharField(
        label=_("Question"), max_length=questions.MAX_LABEL_LENGTH, required=False
    )
    kind = forms.ChoiceField(label=_("They answer with"), choices=questions.Kind.choices)
    options = LinesField(
        label=_("Options, one on each line"), required=False, widget=forms.Textarea({"rows": 3})
    )

    def question(self) -> questions.Question | None:
        """None for a row that was emptied."""
        row = self.cleaned_data
        return row | {"options": row["options"].splitlines()} if row.get("label") else None


QuestionFormSet = forms.formset_factory(QuestionForm, extra=0, max_num=50, absolute_max=50)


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
    message = LinesField(
        label=_("WhatsApp message"),
        help_text=_(
            "{guest} becomes the household, {passes} its passes, {name} the event, and {date} and "
            "{time} when it is. The link goes at the end."
        ),
        max_length=600,
        required=False,
        widget=forms.Textarea({"rows": 8}),
    )
