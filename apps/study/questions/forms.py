from django import forms
from django.utils.translation import gettext_lazy as _

from apps.projects.models import TITLE_LENGTH
from apps.study.cards.forms import SUBTOPIC_INPUT, lines
from apps.study.models import Question
from apps.study.questions import practice


class QuestionForm(forms.ModelForm[Question]):
    subtopic = forms.CharField(
        label=_("Subtopic"), required=False, max_length=TITLE_LENGTH, widget=SUBTOPIC_INPUT
    )

    class Meta:
        model = Question
        fields = ("text", "answer", "kind", "difficulty")
        widgets = {"text": lines(3, autofocus=True), "answer": lines(3)}


class TestForm(forms.Form):
    count = forms.IntegerField(
        label=_("Questions"),
        min_value=1,
        max_value=practice.MAX_TEST_LENGTH,
        initial=practice.USUAL_LENGTH,
    )
    difficulty = forms.ChoiceField(
        label=_("Difficulty"),
        required=False,
        choices=[("", _("Mixed")), *Question.Difficulty.choices],
    )
