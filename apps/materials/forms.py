from django import forms
from django.utils.translation import gettext_lazy as _

from apps.materials.detection import ACCEPT, MAX_BYTES
from apps.materials.uploads import file_input
from apps.projects.models import TITLE_LENGTH


class MaterialForm(forms.Form):
    file = forms.FileField(
        label=_("A document, slides or a photo"),
        help_text=_(
            "PDF, Word, PowerPoint, OpenDocument, EPUB, a saved web page or text, up to 100 MB. "
            "A model reads photos, scans and pages with built-up formulas."
        ),
        widget=file_input(MAX_BYTES, ACCEPT),
    )


class NotesForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=TITLE_LENGTH, required=False)
    text = forms.CharField(label=_("Your notes"), widget=forms.Textarea({"rows": 6}))
