from datetime import datetime
from typing import Any

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.core.forms import DateInput
from apps.invitations.choices import PlaceKind, Section
from apps.invitations.events.editing import LISTS, MAX_MOMENTS
from apps.invitations.guests.forms import LinesField
from apps.invitations.models import Event, Moment, Photo, plausible_date, zone_names
from apps.invitations.sections import ALWAYS
from apps.invitations.studio.generation import MAX_DESCRIPTION_LENGTH

_NOT_TYPED = ("number", "quote")


class TimeInput(forms.TimeInput):
    input_type = "time"

    def __init__(self) -> None:
        super().__init__(format="%H:%M")


def _lines(placeholder: Any = "") -> forms.Textarea:
    return forms.Textarea({"rows": 3, "placeholder": placeholder})


class DescriptionForm(forms.Form):
    description = LinesField(
        label=_("Tell us about it"),
        help_text=_("Who, which day, and what happens when and where. You check it all next."),
        max_length=MAX_DESCRIPTION_LENGTH,
        widget=forms.Textarea(
            {
                "rows": 6,
                "placeholder": _(
                    "Sofía's XV, 12 June. Mass at 5 at San Juan, party at 8 at Los Arcos, "
                    "padrinos Ana and Luis."
                ),
            }
        ),
    )


class _EventForm(forms.ModelForm[Event]):
    date = forms.DateField(label=_("Date"), widget=DateInput(), validators=[plausible_date])

    def facts(self, event: Event | None = None) -> dict[str, Any]:
        """The time of day is left as it is: it follows from the moments."""
        facts = dict(self.cleaned_data)
        day, hour = facts.pop("date"), facts.pop("time", None)
        if event and event.has_time:
            hour = event.local_start.time()
        zone = facts.pop("timezone", "")
        if event is None and ("/" not in zone or zone not in zone_names()):
            zone = ""  # a browser that hides its zone says UTC
        start = day if hour is None else datetime.combine(day, hour)
        return facts | {"starts_at": start} | ({"timezone": zone} if zone else {})


def _browsers_zone() -> forms.CharField:
    return forms.CharField(required=False, widget=forms.HiddenInput({"data-timezone": ""}))


_NAME_HELP = _("It is the invitation's title: “Sofía”, or “Lucía y Tomás”.")


class NewEventForm(_EventForm):
    time = forms.TimeField(label=pgettext_lazy("of day", "time"), widget=TimeInput())
    venue = forms.CharField(label=_("Where"), max_length=150, required=False)
    timezone = _browsers_zone()

    class Meta:
        model = Event
        fields = ["type", "name", "description", "language"]
        widgets = {
            "description": _lines(
                _("Sofía loves dancing and the sea. Mass first, then a party in the garden.")
            )
        }
        help_texts = {
            "name": _NAME_HELP,
            "description": _("The words of the invitation grow from this. Guests do not see it."),
        }


class UnderstoodForm(_EventForm):
    timezone = _browsers_zone()
    quotes: dict[str, str] = {}  # by field, the host's words that its value came from

    class Meta:
        model = Event
        fields = ["type", "name", "dress_code", "rsvp_deadline", "language"]
        widgets = {"rsvp_deadline": DateInput()}
        help_texts = {"name": _NAME_HELP}


class FocusForm(forms.ModelForm[Photo]):
    class Meta:
        model = Photo
        fields = ["focus_x", "focus_y"]


class DetailsForm(_EventForm):
    timezone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(zone, zone) for zone in sorted(zone_names())]
    )
    sections = forms.MultipleChoiceField(
        required=False, choices=[choice for choice in Section.choices if choice[0] not in ALWAYS]
    )

    class Meta:
        model = Event
        fields = [
            "name",
            "type",
            "timezone",
            "description",
            "story_notes",
            "faq_notes",
            "dress_code",
            "capacity",
            "rsvp_deadline",
            "tone",
            "address_as",
            "language",
        ]
        widgets = {
            "description": _lines(),
            "story_notes": _lines(_("How you met, or what makes this day yours")),
            "faq_notes": _lines(_("Parking, children, what to bring")),
            "rsvp_deadline": DateInput(),
        }

    def __init__(self, data: Any, event: Event) -> None:
        initial = {"date": event.local_start.date(), "sections": event.sections}
        initial |= forms.model_to_dict(event, self._meta.fields)
        super().__init__(data, initial=initial)  # no instance: a refused form must not alter it

    def plain_sections(self) -> list[tuple[str, Any]]:
        """Those that have no list to fill in on this page."""
        names = ("itinerary", "dress_code", "prayer", "gallery", "thank_you", "story", "faq")
        return [(name, Section(name).label) for name in names]


class _RowForm(forms.ModelForm[Any]):
    quote = forms.CharField(required=False, widget=forms.HiddenInput)  # the host's own words

    def __init__(self, *args: Any, **options: Any) -> None:
        options["empty_permitted"] = True
        super().__init__(*args, **options)

    def has_changed(self) -> bool:
        """A row that was emptied is a row that was removed."""
        return any(self[name].data for name in self.fields if name not in _NOT_TYPED)


class _MomentForm(_RowForm):
    number = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        kind = self.initial.get("kind", PlaceKind.VENUE)
        hint = _("Mass, party, waltz") if kind == PlaceKind.VENUE else PlaceKind(kind).label
        self.fields["title"].widget.attrs["placeholder"] = hint

    def clean(self) -> None:
        row = self.cleaned_data
        if (row.get("address") or row.get("map_url")) and not row.get("place_name"):
            self.add_error("place_name", _("Name the place that this address belongs to."))


def _columns(name: str) -> tuple[Any, list[str]]:
    model: Any = Event._meta.get_field(name).related_model
    return model, [f.name for f in model._meta.fields if f.name not in ("id", "event")]


def stored_rows(event: Event) -> dict[str, list[dict[str, Any]]]:
    return {name: list(getattr(event, name).values(*_columns(name)[1])) for name in LISTS}


def row_formsets(data: Any, stored: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    formsets = {}
    for name, initial in stored.items():
        model, fields = _columns(name)
        base = _MomentForm if model is Moment else _RowForm
        fields = [field for field in fields if field not in ("number", "kind")]
        form = forms.modelform_factory(model, base, fields, formfield_callback=_row_field)
        factory = forms.formset_factory(
            form, extra=0 if initial else 1, max_num=MAX_MOMENTS, absolute_max=200
        )
        formsets[name] = factory(data, prefix=name, initial=None if data else initial)
    return formsets


def rows_of(formset: Any) -> list[dict[str, Any]]:
    rows = (form.cleaned_data for form in formset if form.has_changed())
    return [{name: value for name, value in row.items() if name != "quote"} for row in rows]


def _row_field(field: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    if isinstance(field, models.TimeField):
        options["widget"] = TimeInput()
    elif field.name.endswith("url"):
        options["widget"] = forms.URLInput({"placeholder": "https://"})
    return field.formfield(**options)
