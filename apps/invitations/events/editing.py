"""Creating and changing an event's facts."""

from datetime import UTC, date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError
from apps.invitations.choices import Section, Source
from apps.invitations.models import HOME_ZONE, Event, zone_names
from apps.invitations.placeholders import MESSAGE_PLACEHOLDERS, check_placeholders
from apps.invitations.sections import ALWAYS
from apps.invitations.studio.versions import hold
from apps.invitations.theme import starting_theme

LISTS = ("places", "itinerary", "hotels", "registries", "sponsors")
MAX_ROWS = 30


@transaction.atomic
def create_event(owner: User, facts: dict[str, Any]) -> Event:
    zone = facts.get("timezone") or likely_zone(owner, facts["starts_at"])
    event = _saved(Event(owner=owner), {**facts, "timezone": zone})
    theme = starting_theme(event.type)
    event.versions.create(number=0, theme=theme, source=Source.BUILT_IN, asked_at=timezone.now())
    return event


@transaction.atomic
def update_event(event: Event, facts: dict[str, Any]) -> Event:
    """A new time zone alone keeps the hour on the invitation."""
    event = hold(event.pk)
    if "timezone" in facts:
        start = event.local_start.replace(tzinfo=None) if event.has_time else event.start
        facts = {"starts_at": start, **facts}
    return _saved(event, facts)


def likely_zone(owner: User, start: datetime | date) -> str:
    """The host's zone, or else one in which the invitation shows the hour that they wrote."""
    usual = [HOME_ZONE] if owner.timezone == "UTC" else [owner.timezone, HOME_ZONE]
    if not isinstance(start, datetime):
        return usual[0]
    offset = start.utcoffset()
    if offset is None or (not offset and owner.timezone != "UTC"):
        return usual[0]
    fixed = f"Etc/GMT{-int(offset.total_seconds() / 3600):+d}"
    for name in (*usual, "UTC", fixed, *sorted(zone_names())):
        if name in zone_names() and start.astimezone(ZoneInfo(name)).utcoffset() == offset:
            return name
    return usual[0]


def _saved(event: Event, facts: dict[str, Any]) -> Event:
    # Beside a list of places, a venue counts only if it was changed: a client may send all back.
    names_venue = "venue" in facts and (
        not facts.get("places") or (event.pk and facts["venue"] != event.venue)
    )
    for name, value in facts.items():
        if name not in (*LISTS, "venue"):
            setattr(event, name, value)
    if "starts_at" in facts:
        event.has_time = isinstance(facts["starts_at"], datetime)
        if not event.has_time:
            event.starts_at = datetime.combine(facts["starts_at"], time())
    if timezone.is_naive(event.starts_at):
        event.starts_at = event.starts_at.replace(tzinfo=ZoneInfo(event.timezone))
    event.starts_at = event.starts_at.astimezone(UTC)  # PostgreSQL takes no offset past 16 hours
    check_placeholders(event.share_message, MESSAGE_PLACEHOLDERS)
    if event.rsvp_deadline and event.rsvp_deadline > event.local_start.date():
        detail = _("The last day to answer is after the event. Choose an earlier one.")
        raise AppError("deadline_after_event", detail)
    event.sections = [s for s in Section.values if s in event.sections and s not in ALWAYS]
    event.save()
    for name in facts.keys() & LISTS:
        if len(facts[name]) > MAX_ROWS:
            detail = _("A list holds %(count)d rows. Remove some and save again.")
            raise AppError("too_many_rows", detail % {"count": MAX_ROWS})
        rows = getattr(event, name)
        rows.all().delete()
        rows.bulk_create(rows.model(event=event, **row) for row in facts[name])
    if names_venue:
        _name_first_place(event, facts["venue"])
    return event


def _name_first_place(event: Event, name: str) -> None:
    first = event.places.first()
    if first and first.name == name:
        return
    if first and name:  # the old address and map would lead guests to the old place
        event.places.filter(pk=first.pk).update(name=name, address="", map_url="")
    elif name:
        event.places.create(name=name)
