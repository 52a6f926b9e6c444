from datetime import datetime
from typing import Any

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.core.forms import DateInput
from apps.invitations.choices import Section
from apps.invitations.events.editing import LISTS, MAX_ROWS
from apps.invitations.models import Event, plausible_date, zone_names
from apps.invitations.sections import ALWAYS


class TimeInput(forms.TimeInput):
    input_type = "time"

    def __init__(self) -> None:
        super().__init__(format="%H:%M")


def _lines(placeholder: Any = "") -> forms.Textarea:
    return forms.Textarea({"rows": 3, "placeholder": placeholder})


class _EventForm(forms.ModelForm[Event]):
    date = forms.DateField(label=_("Date"), widget=DateInput(), validators=[plausible_date])
    time = forms.TimeField(label=pgettext_lazy("of day", "time"), widget=TimeInput())

    def facts(self) -> dict[str, Any]:
        facts = dict(self.cleaned_data)
        day, hour = facts.pop("date"), facts.pop("time")
        return facts | {"starts_at": day if hour is None else datetime.combine(day, hour)}


class NewEventForm(_EventForm):
    venue = forms.CharField(label=_("Where"), max_length=150, required=False)
    timezone = forms.CharField(required=False, widget=forms.HiddenInput({"data-timezone": ""}))

    class Meta:
        model = Event
        fields = ["type", "name", "description", "language"]
        widgets = {
            "description": _lines(
                _("Sofía loves dancing and the sea. Mass first, then a party in the garden.")
            )
        }
        help_texts = {
            "name": _("It is the invitation's title: “Sofía”, or “Lucía y Tomás”."),
            "description": _("The words of the invitation grow from this. Guests do not see it."),
        }

    def facts(self) -> dict[str, Any]:
        facts = super().facts()
        is_a_place = "/" in facts["timezone"] and facts["timezone"] in zone_names()
        return facts if is_a_place else facts | {"timezone": ""}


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
        hour = event.local_start.time() if event.has_time else None
        initial = {"date": event.local_start.date(), "time": hour, "sections": event.sections}
        initial |= forms.model_to_dict(event, self._meta.fields)
        super().__init__(data, initial=initial)  # no instance: a refused form must not alter it
        self.fields["time"].required = event.has_time

    def plain_sections(self) -> list[tuple[str, Any]]:
        """Those that have no list to fill in on this page."""
        names = ("dress_code", "prayer", "gallery", "thank_you", "story", "faq")
        return [(name, Section(name).label) for name in names]


class _RowForm(forms.ModelForm[Any]):
    def __init__(self, *args: Any, **options: Any) -> None:
        options["empty_permitted"] = True
        super().__init__(*args, **options)

    def has_changed(self) -> bool:
        """A row that was emptied is a row that was removed."""
        return any(self[name].data for name in self.fields if name != "kind")


def _columns(name: str) -> tuple[Any, list[str]]:
    model: Any = Event._meta.get_field(name).related_model
    return model, [f.name for f in model._meta.fields if f.name not in ("id", "event")]


def stored_rows(event: Event) -> dict[str, list[dict[str, Any]]]:
    return {name: list(getattr(event, name).values(*_columns(name)[1])) for name in LISTS}


def row_formsets(data: Any, stored: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    formsets = {}
    for name, initial in stored.items():
        model, fields = _columns(name)
        form = forms.modelform_factory(model, _RowForm, fields, formfield_callback=_row_field)
        factory = forms.formset_factory(
            form, extra=0 if initial else 1, max_num=MAX_ROWS, absolute_max=200
        )
        formsets[name] = factory(data, prefix=name, initial=None if data else initial)
    return formsets


def rows_of(formset: Any) -> list[dict[str, Any]]:
    return [form.cleaned_data for form in formset if form.has_changed()]


def _row_field(field: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    if isinstance(field, models.TimeField):
        options["widget"] = TimeInput()
    elif field.name.endswith("url"):
        options["widget"] = forms.URLInput({"placeholder": "https://"})
    return field.formfield(**options)
