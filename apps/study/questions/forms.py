from django import forms
from django.utils.translation import gettext_lazy as _

from apps.study.cards.forms import SUBTOPIC_INPUT, lines
from apps.study.models import Question
from apps.study.questions import practice


class QuestionForm(forms.ModelForm[Question]):
    class Meta:
        model = Question
        fields = ("text", "answer", "kind", "difficulty", "subtopic")
        widgets = {"text": lines(3, autofocus=True), "answer": lines(3), "subtopic": SUBTOPIC_INPUT}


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
