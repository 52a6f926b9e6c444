"""Creating and changing an event's facts."""

from datetime import UTC, date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.choices import Language
from apps.core.errors import AppError
from apps.invitations.choices import Section, Source
from apps.invitations.claims import review
from apps.invitations.events.schedule import rescheduled
from apps.invitations.guests.questions import set_questions
from apps.invitations.models import HOME_ZONE, Event, Moment, zone_names
from apps.invitations.placeholders import MESSAGE_PLACEHOLDERS, check_placeholders
from apps.invitations.sections import ALWAYS
from apps.invitations.studio.versions import lock_event
from apps.invitations.theme import starting_theme

LISTS = ("moments", "hotels", "registries", "sponsors")
MAX_ROWS = 30
MAX_MOMENTS = 2 * MAX_ROWS + 1  # the places, the itinerary and the start may all differ
_SCHEDULE = ("moments", "places", "itinerary", "venue")


@transaction.atomic
def create_event(owner: User, facts: dict[str, Any]) -> Event:
    zone = facts.get("timezone") or likely_zone(owner, facts["starts_at"])
    event = Event(owner=owner, language=owner.language or Language.ES)
    event = _save(event, {**facts, "timezone": zone})
    theme = starting_theme(event.type)
    event.versions.create(number=0, theme=theme, source=Source.BUILT_IN, asked_at=timezone.now())
    return event


@transaction.atomic
def update_event(event: Event, facts: dict[str, Any]) -> Event:
    """A new time zone alone keeps the hour on the invitation."""
    event = lock_event(event.pk)
    if "timezone" in facts:
        start = event.local_start.replace(tzinfo=None) if event.has_time else event.start
        facts = {"starts_at": start, **facts}
    old_facts, old_entry, old_language = (
        review.facts_of(event),
        _calendar_facts(event),
        event.language,
    )
    _save(event, facts)
    review.note_changes(event, old_facts)
    event.sequence += _calendar_facts(event) != old_entry
    if event.language != old_language:
        _keep_published_language(event, old_language)
    event.save()
    return event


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


def _save(event: Event, facts: dict[str, Any]) -> Event:
    stored = list(event.moments.all()) if event.pk else []
    old_start = _start_time(event) if event.pk else None
    for name, value in facts.items():
        if name not in (*LISTS, *_SCHEDULE, "starts_at", "questions"):
            setattr(event, name, value)
    if "starts_at" in facts:
        _set_start(event, facts["starts_at"])
    moments = _schedule(event, facts, stored, old_start if event.pk else _start_time(event))
    if "questions" in facts:
        set_questions(event, facts["questions"])
    for message in (event.share_message, event.reminder_message):
        check_placeholders(message, MESSAGE_PLACEHOLDERS, event.last_moment_number)
    if event.rsvp_deadline and event.rsvp_deadline > event.local_start.date():
        detail = _("The last day to answer is after the event. Choose an earlier one.")
        raise AppError("deadline_after_event", detail)
    event.sections = [s for s in Section.values if s in event.sections and s not in ALWAYS]
    event.save()
    _replace_rows(event, "moments", moments, MAX_MOMENTS)
    for name in facts.keys() & LISTS[1:]:
        model = getattr(event, name).model
        _replace_rows(event, name, [model(**row) for row in facts[name]], MAX_ROWS)
    return event


def _schedule(
    event: Event, facts: dict[str, Any], stored: list[Moment], old_start: time | None
) -> list[Moment]:
    """The new moments, numbered. The event's start becomes the first one's time."""
    changes = {name: facts[name] for name in _SCHEDULE if name in facts}
    old_venue = next((moment.place_name for moment in stored if moment.place_name), "")
    has_places = facts.get("places") or facts.get("moments")
    # Beside a list, a venue counts only if it was changed: a client may send everything back.
    if has_places and (not event.pk or facts.get("venue") == old_venue):
        changes.pop("venue", None)
    start = _start_time(event)
    if event.times_to_check and start == old_start and not changes:
        return stored
    moments = rescheduled(stored, changes | {"start": start}, old_start)
    for moment in moments:
        if not moment.number:
            moment.number = event.last_moment_number = event.last_moment_number + 1
    if (first := moments[0].time) != start and not (event.times_to_check and not changes):
        day = event.local_start.date()
        _set_start(event, day if first is None else datetime.combine(day, first))
    return moments


def _start_time(event: Event) -> time | None:
    return event.local_start.time() if event.has_time else None


def _set_start(event: Event, start: datetime | date) -> None:
    event.has_time = isinstance(start, datetime)
    start = start if isinstance(start, datetime) else datetime.combine(start, time())
    if timezone.is_naive(start):
        start = start.replace(tzinfo=ZoneInfo(event.timezone))
    event.starts_at = start.astimezone(UTC)  # PostgreSQL takes no offset past 16 hours


def _replace_rows(event: Event, name: str, rows: list[Any], limit: int) -> None:
    if len(rows) > limit:
        detail = _("A list holds %(count)d rows. Remove some and save again.")
        raise AppError("too_many_rows", detail % {"count": limit})
    manager = getattr(event, name)
    manager.all().delete()
    for row in rows:
        row.pk, row.event = None, event
    manager.bulk_create(rows)


def _calendar_facts(event: Event) -> object:
    moments = list(event.moments.values_list("title", "time", "place_name", "address"))
    return event.name, event.starts_at, event.has_time, moments


def _keep_published_language(event: Event, old_language: str) -> None:
    """Written texts keep their language, so their page does too until it is republished."""
    published = event.versions.filter(number=event.published_version or 0).first()
    shown = event.published_language or old_language
    is_written = published is not None and any(published.texts.values())
    event.published_language = shown if is_written and shown != event.language else ""
