from django import forms
from django.utils.translation import gettext_lazy as _

from apps.core.choices import Method
from apps.core.forms import ScaleField
from apps.projects.models import TITLE_LENGTH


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
