from django import forms

from apps.speech.pronunciation import MAX_PHRASE_LENGTH


class SpokenForm(forms.Form):
    phrase = forms.CharField(max_length=MAX_PHRASE_LENGTH)
    file = forms.FileField()
