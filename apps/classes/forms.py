from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from apps.classes.board.marking import VERDICTS
from apps.classes.models import MAX_NOTE_LENGTH, Role, SchoolClass, check_due_date
from apps.core.errors import AppError
from apps.core.forms import DateInput
from apps.projects.models import Project


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """For a form whose page cannot send it wrong, so that an error page is answer enough."""
    if not form.is_valid():
        raise AppError("invalid", " ".join(str(errors[0]) for errors in form.errors.values()))
    return form.cleaned_data


class ClassForm(forms.Form):
    name = forms.CharField(label=_("Name of the class"), max_length=150)


class MemberForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("A class list"),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.xlsx,.txt,.tsv"}),
        help_text=_("CSV or xlsx, with a column of names. Other columns are ignored."),
    )
    text = forms.CharField(
        label=_("Or type or paste the names, one on each line"),
        required=False,
        widget=forms.Textarea({"rows": 6}),
    )


class DueForm(forms.Form):
    due_on = forms.DateField(
        label=_("Due date"), required=False, widget=DateInput(), validators=[check_due_date]
    )


class AssignForm(DueForm):
    project = forms.ModelChoiceField(Project.objects.none(), label=_("Project"), empty_label=None)
    classes = forms.TypedMultipleChoiceField(
        label=_("Classes"), coerce=int, widget=forms.CheckboxSelectMultiple
    )
    field_order = ["project", "classes", "due_on"]

    def offer(self, projects: QuerySet[Project], classes: QuerySet[SchoolClass]) -> None:
        self.fields["project"].queryset = projects  # type: ignore[attr-defined]
        self.fields["classes"].choices = classes.values_list("pk", "name")  # type: ignore[attr-defined]


class NoteForm(forms.Form):
    note = forms.CharField(
        label=_("A note to this pupil"),
        required=False,
        max_length=MAX_NOTE_LENGTH,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("The pupil sees it on their home page and in this project."),
    )


class VerdictForm(forms.Form):
    outcome = forms.ChoiceField(choices=VERDICTS)


class ContactsForm(forms.Form):
    usernames = forms.CharField(required=False, max_length=2000)


class SeenForm(forms.Form):
    up_to = forms.IntegerField()


class ReminderForm(forms.Form):
    hour = forms.TypedChoiceField(
        label=_("Time of day"), coerce=int, choices=[(n, f"{n:02}:00") for n in range(24)]
    )
    by_email = forms.BooleanField(label=_("Email me on days when something is due"), required=False)
