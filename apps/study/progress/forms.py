from django import forms


class EvidenceForm(forms.Form):
    subtopic = forms.CharField(required=False)
    subtopic_id = forms.IntegerField(required=False)
