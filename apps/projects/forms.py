from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.core.forms import DateInput, ScaleField
from apps.projects.models import TITLE_LENGTH, Project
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
            "tutor_note",
        )
        widgets = {
            "goal": forms.Textarea({"rows": 2}),
            "current_problem": forms.Textarea({"rows": 2}),
            "tutor_note": forms.Textarea({"rows": 2}),
            "target_date": DateInput(),
        }
        help_texts = {
            "goal": _("What do you want to be able to do?"),
            "learning_language": _(
                "Only if the subject is a language. Accents then count, and you can practise "
                "pronunciation."
            ),
            "tutor_note": _("How it should be taught, such as “use the balance method”."),
            "target_date": _("An exam, say. Your reviews are planned towards it."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        learned: Any = self.fields["learning_language"]
        learned.choices = [("", _("The subject is not a language")), *learned.choices[1:]]


class SubtopicForm(forms.Form):
    title = forms.CharField(max_length=TITLE_LENGTH, required=False)
    position = forms.IntegerField(min_value=0, required=False)


class QuestionnaireForm(forms.Form):
    def __init__(self, data: Any, answers: list[int]) -> None:
        super().__init__(data, initial={f"q{n}": answer for n, answer in enumerate(answers)})
        for n, (_method, statement) in enumerate(STATEMENTS):
            self.fields[f"q{n}"] = ScaleField(statement)
