from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.invitations.choices import FontPair, Section, Template
from apps.invitations.guests.forms import LinesField
from apps.invitations.models import Event, Version
from apps.invitations.placeholders import with_built_in
from apps.invitations.sections import MAX_LENGTH, draft_sections, kind_of, paths_of
from apps.invitations.studio.generation import MAX_REQUEST_LENGTH
from apps.invitations.studio.versions import built_in_sections
from apps.invitations.theme import COLOUR
from apps.vision.intake import ACCEPT

ROLE_LABELS = {
    "primary": _("Main colour"),
    "secondary": _("Second colour"),
    "accent": _("Ornaments"),
    "background": _("Paper"),
    "text": pgettext_lazy("colour", "Text"),
}
_TEXT_LABELS = {
    "title": _("Title"),
    "subtitle": _("Line under the name"),
    "text": _("Text"),
    "question": _("Question"),
    "answer": _("Answer"),
}


def _picture(label: Any, **options: Any) -> forms.FileField:
    widget = forms.FileInput({"accept": ACCEPT})
    return forms.FileField(label=label, allow_empty_file=True, widget=widget, **options)


class WriteForm(forms.Form):
    prompt = LinesField(
        label=_("Tell us about it"),
        max_length=MAX_REQUEST_LENGTH,
        required=False,
        widget=forms.Textarea(
            {"rows": 4, "placeholder": _("Who is it for, and how should it feel?")}
        ),
    )
    file = _picture(
        _("A photo to take the colours from (optional)"),
        help_text=_("The dress, the flowers, a card that you like. Guests do not see it."),
        required=False,
    )


class ChangeForm(forms.Form):
    instruction = LinesField(
        label=_("Ask for a change"),
        max_length=MAX_REQUEST_LENGTH,
        widget=forms.Textarea(
            {"rows": 2, "placeholder": _("Shorter, and mention her grandmother")}
        ),
    )


class PictureForm(forms.Form):
    file = _picture(_("Take the colours from a photo"))


class _VersionForm(forms.Form):
    """Edits the version that the page showed, so that it undoes nothing that came since."""

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data if name != "locked"}


class WordsForm(_VersionForm):
    locked = forms.MultipleChoiceField(choices=Section.choices, required=False)

    def __init__(self, data: Any, event: Event, version: Version) -> None:
        super().__init__(
            data, initial={**with_built_in(event, version.texts), "locked": event.locked}
        )
        self._sections = draft_sections(event)
        self._built_in = built_in_sections(version, self._sections)
        for path in paths_of(self._sections):
            kind = kind_of(path)
            is_short = kind in ("title", "question")
            self.fields[path] = LinesField(
                label=_TEXT_LABELS[kind],
                max_length=MAX_LENGTH[kind],
                required=False,
                widget=forms.TextInput() if is_short else forms.Textarea({"rows": 3}),
            )

    def changes(self) -> dict[str, Any]:
        # A section that was switched on after the page loaded has no field in what was sent.
        return {path: text for path, text in super().changes().items() if path in self.data}

    def groups(self) -> Iterator[dict[str, Any]]:
        for section in self._sections:
            yield {
                "section": Section(section),
                "fields": [self[path] for path in paths_of([section])],
                "is_locked": section in (self["locked"].value() or []),
                "is_built_in": section in self._built_in,
            }


class DesignForm(_VersionForm):
    template = forms.ChoiceField(label=_("Template"), choices=Template.choices)
    font_pair = forms.ChoiceField(
        label=_("Lettering"),
        choices=[("", _("The template's own")), *FontPair.choices],
        required=False,
    )

    def __init__(self, data: Any, event: Event, version: Version) -> None:
        super().__init__(data, initial=version.theme)
        for role, label in ROLE_LABELS.items():
            self.fields[role] = forms.CharField(
                label=label, validators=[RegexValidator(COLOUR)], widget=forms.ColorInput()
            )

    def roles(self) -> list[forms.BoundField]:
        return [self[role] for role in ROLE_LABELS]
