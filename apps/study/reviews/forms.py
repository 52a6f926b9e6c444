from django import forms

from apps.grading.types import MAX_ANSWER_LENGTH
from apps.study.reviews.schedule import Rating


class ReviewButtonForm(forms.Form):
    do = forms.CharField(required=False)
    card = forms.IntegerField(required=False)
    review = forms.IntegerField(required=False)
    answer = forms.CharField(required=False, max_length=MAX_ANSWER_LENGTH, strip=False)
    version = forms.CharField(required=False)
    asked_at = forms.IntegerField(required=False)
    rating = forms.TypedChoiceField(choices=Rating.choices, coerce=int, required=False)
