from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.core.forms import DateInput, ScaleField
from apps.projects.models import Project
from apps.projects.profile import STATEMENTS


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = (
            "topic",
            "goal",
            "current_problem",
            "lang",
            "learning_language",
            "target_date",
            "daily_minutes",
        )
        widgets = {
            "goal": forms.Textarea({"rows": 2}),
            "current_problem": forms.Textarea({"rows": 2}),
            "target_date": DateInput(),
        }
        help_texts = {
            "goal": _("What do you want to be able to do?"),
            "learning_language": _(
                "Only if the subject is a language. Accents then count, and you can practise "
                "pronunciation."
            ),
            "target_date": _("An exam, say. Your reviews are planned towards it."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        learned: Any = self.fields["learning_language"]
        learned.choices = [("", _("The subject is not a language")), *learned.choices[1:]]


class SyllabusForm(forms.Form):
    titles = forms.CharField(
        label=_("Subtopics, one a line"),
        help_text=_("The tutor takes them in this order."),
        required=False,
        widget=forms.Textarea({"rows": 10}),
    )


class QuestionnaireForm(forms.Form):
    def __init__(self, data: Any, answers: list[int]) -> None:
        super().__init__(data, initial={f"q{n}": answer for n, answer in enumerate(answers)})
        for n, (_method, statement) in enumerate(STATEMENTS):
            self.fields[f"q{n}"] = ScaleField(statement)
