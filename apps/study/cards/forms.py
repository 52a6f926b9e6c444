from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.projects.models import TITLE_LENGTH, Project
from apps.study.cards.columns import Choice, Role
from apps.study.cards.draft import Draft, split_tags


def lines(rows: int, **attrs: Any) -> forms.Textarea:
    return forms.Textarea({"rows": rows, **attrs})


SUBTOPIC_INPUT = forms.TextInput({"list": "subtopics", "autocomplete": "off"})


class CardForm(forms.Form):
    front = forms.CharField(
        label=_("Question"),
        widget=lines(3, autofocus=True),
        help_text=_("Or a sentence with a gap: The capital of Peru is {{c1::Lima}}. Maths: $x^2$."),
    )
    back = forms.CharField(
        label=_("Answer"),
        required=False,
        widget=lines(2),
        help_text=_("Short enough to type. A sentence with a gap needs none."),
    )
    extra = forms.CharField(
        label=_("Note"),
        required=False,
        widget=lines(2),
        help_text=_("Shown with the answer, and never graded."),
    )
    subtopic = forms.CharField(
        label=_("Subtopic"), required=False, max_length=TITLE_LENGTH, widget=SUBTOPIC_INPUT
    )
    tags = forms.CharField(label=_("Tags"), required=False, help_text=_("Separated by commas."))

    @property
    def draft(self) -> Draft:
        given = self.cleaned_data
        return Draft(given["front"], given["back"], given["extra"], split_tags(given["tags"]))


class AcceptAllForm(forms.Form):
    """Names the newest suggestion that the page counted, since a job may add more meanwhile."""

    newest = forms.IntegerField()


class FileForm(forms.Form):
    file = forms.FileField(
        label=_("Anki package, CSV or text file"),
        # Phones grey out files of a type that they do not know, so no type is named.
        widget=forms.FileInput,
    )


class ColumnsForm(forms.Form):
    columns = forms.MultipleChoiceField(choices=Role, required=False)
    header = forms.BooleanField(required=False)

    @property
    def choice(self) -> Choice:
        given = self.cleaned_data
        return Choice(
            columns=given["columns"], header=given["header"] if given["columns"] else None
        )


class DestinationForm(forms.Form):
    """Where the cards of an imported chat go, since a chat need not belong to a project."""

    project = forms.ModelChoiceField(
        Project.objects.none(), label=_("Project"), required=False, empty_label=_("A new project")
    )

    def __init__(self, projects: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["project"].queryset = projects  # type: ignore[attr-defined]
