"""The ways an invitation reaches a guest."""

import io
import re
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from urllib.parse import quote

from django.utils import timezone

from apps.invitations.choices import Section
from apps.invitations.claims.review import outdated
from apps.invitations.events.schedule import after_start
from apps.invitations.models import Event, Household
from apps.invitations.placeholders import all_facts, fill, place_label
from apps.invitations.schema import as_published
from apps.invitations.voice import voice_of

_LAST_MOMENT_LASTS = timedelta(hours=3)


def message_field(reminder: bool) -> str:
    return "reminder_message" if reminder else "share_message"


def built_in_message(event: Event, reminder: bool) -> str:
    return voice_of(as_published(event)).words["reminder" if reminder else "message"]


def whatsapp_link(event: Event, household: Household, reminder: bool = False) -> str:
    """Opens the chat with the message typed. With no phone, WhatsApp asks whom to send it to."""
    pattern = getattr(event, field := message_field(reminder))
    if not pattern or outdated(event, {field: pattern}):
        pattern = built_in_message(event, reminder)
    pattern = pattern if "{link}" in pattern else f"{pattern}\n{{link}}"
    own = {"guest": household.name, "passes": str(household.passes), "link": household.link}
    message = fill(pattern, all_facts(as_published(event)) | own)
    # WhatsApp knows an Argentine mobile only with the 9, which people leave out at home.
    number = re.sub(r"^54(?!9)", "549", household.phone.lstrip("+"))
    return f"https://wa.me/{number}?text={quote(message, safe='')}"


def qr_code(link: str, kind: str) -> bytes:
    """Always black on white: a theme's colours might not scan."""
    import segno

    out = io.BytesIO()
    segno.make_qr(link, error="m").save(out, kind=kind, scale=12, border=3, light="white")
    return out.getvalue()


def calendar_file(event: Event, link: str) -> bytes:
    import icalendar

    entry = icalendar.Event()
    # Not the code itself, which would open the invitation after a household's link is replaced.
    entry.add("uid", f"{sha256(event.code.encode()).hexdigest()[:32]}@peldano")
    entry.add("dtstamp", timezone.now())
    entry.add("dtstart", event.starts_at.astimezone(UTC) if event.has_time else event.start)
    entry.add("dtend", _end(event) if event.has_time else event.start + timedelta(days=1))
    entry.add("sequence", event.sequence)
    entry.add("summary", event.name)
    entry.add("description", "\n".join([*_schedule_lines(event), link]))
    entry.add("url", link)
    for place in event.places[:1]:
        entry.add("location", ", ".join(filter(None, [place.place_name, place.address])))
    calendar = icalendar.Calendar(prodid="-//Peldano//Invitations//EN", version="2.0")
    calendar.add_component(entry)
    return calendar.to_ical()


def _end(event: Event) -> datetime:
    start = event.local_start
    offsets = [after_start(m.time, start.time()) for m in event.moments.all() if m.time is not None]
    return (start + max([timedelta(), *offsets]) + _LAST_MOMENT_LASTS).astimezone(UTC)


def _schedule_lines(event: Event) -> list[str]:
    """Only what the page shows: a moment with no place is there only in the itinerary."""
    voice, lines = voice_of(event), []
    has_itinerary = Section.ITINERARY in event.sections
    for moment in event.moments.all():
        if moment.place_name or (moment.title and has_itinerary):
            hour = "" if moment.time is None else voice.clock(moment.time)
            title = moment.title or place_label(event, moment)
            lines.append(" · ".join(filter(None, [hour, title, moment.place_name, moment.address])))
    return lines
