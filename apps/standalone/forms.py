from django import forms
from django.utils.translation import gettext_lazy as _

from apps.core.choices import Method
from apps.projects.forms import ProjectForm
from apps.projects.models import Project


class PrivateProjectForm(forms.ModelForm[Project]):
    """Only drawn, never posted: the browser reads it and keeps the project."""

    method = forms.ChoiceField(label=_("Method"), choices=Method.choices)
    field_order = ["topic", "goal", "current_problem", "method"]

    class Meta:
        model = Project
        fields = ("topic", "goal", "current_problem", "lang", "learning_language", "target_date")
        widgets = ProjectForm.Meta.widgets
        help_texts = {"goal": ProjectForm.Meta.help_texts["goal"]}


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("The exported file"), widget=forms.FileInput({"accept": ".json,application/json"})
    )
