from django import forms

from apps.console.search.finding import MAX_PAGE, MAX_QUERY_LENGTH, Kind


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=MAX_QUERY_LENGTH)
    kind = forms.ChoiceField(required=False, choices=Kind)
    page = forms.IntegerField(required=False, min_value=1, max_value=MAX_PAGE)
