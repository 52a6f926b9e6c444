from django import forms
from django.utils.translation import gettext_lazy as _

from apps.core.choices import Method
from apps.core.forms import ScaleField
from apps.projects.models import TITLE_LENGTH
from apps.sessions.decision import Mode


class TopicForm(forms.Form):
    topic = forms.CharField(max_length=TITLE_LENGTH)


class MethodForm(forms.Form):
    method = forms.ChoiceField(label=_("Method"), choices=Method.choices)


class RatingForm(forms.Form):
    understanding = ScaleField(_("How well do you understand it now?"))
    stress = ScaleField(_("How stressful was it?"))
    method_fit = ScaleField(_("How well did the method suit you?"))
    notes = forms.CharField(
        label=_("Notes (optional)"),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )


class StartForm(forms.Form):
    method = forms.ChoiceField(choices=Method.choices, required=False)
    mode = forms.ChoiceField(choices=Mode.choices, required=False)


class WindowForm(forms.Form):
    """Which messages the chat page wants: by default the latest."""

    after = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False)
    drawn = forms.IntegerField(required=False)  # a reply whose text the page already has

    def value(self, name: str) -> int | None:
        return self.cleaned_data[name] if self.is_valid() else None

    def filters(self) -> dict[str, int]:
        given = {"pk__gt": self.value("after"), "pk__lt": self.value("before")}
        return {lookup: value for lookup, value in given.items() if value is not None}
