from django import forms
from django.utils.translation import gettext_lazy as _

from apps.materials.uploads import file_input
from apps.transcripts.readers import limits


class ExportForm(forms.Form):
    file = forms.FileField(
        label=_("Your export"),
        help_text=_("The zip as it came, up to 8 GB, or a JSON, HTML, Markdown or text file."),
        widget=file_input(limits.ZIP, ".zip,.json,.jsonl,.html,.md,.markdown,.txt"),
    )


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("The chat"),
        help_text=_("Select the whole page of the chat, copy it, and paste it here."),
        widget=forms.Textarea({"rows": 8}),
    )
