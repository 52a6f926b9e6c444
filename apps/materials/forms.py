from django import forms
from django.utils.translation import gettext_lazy as _

from apps.materials.intake import MAX_BYTES
from apps.materials.uploads import file_input
from apps.projects.models import TITLE_LENGTH
from apps.vision.intake import ACCEPT


class MaterialForm(forms.Form):
    file = forms.FileField(
        label=_("A PDF, a text file or a photo"),
        help_text=_("Up to 100 MB and 2,000 pages. Photos and scanned pages are read by a model."),
        widget=file_input(MAX_BYTES, f"{ACCEPT},.pdf,.md,.markdown,.txt"),
    )


class NotesForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=TITLE_LENGTH, required=False)
    text = forms.CharField(label=_("Your notes"), widget=forms.Textarea({"rows": 6}))
