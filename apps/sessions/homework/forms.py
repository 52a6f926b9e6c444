from django import forms
from django.utils.translation import gettext_lazy as _

from apps.sessions.homework.exercises import MAX_LENGTH


class TypedExercisesForm(forms.Form):
    text = forms.CharField(
        label=_("Or type them"),
        help_text=_("One a line, or numbered as on your sheet."),
        widget=forms.Textarea({"rows": 4}),
    )


class ExerciseForm(forms.Form):
    text = forms.CharField(max_length=MAX_LENGTH)
