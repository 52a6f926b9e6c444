"""The ways an invitation reaches a guest."""

import io
from datetime import UTC
from hashlib import sha256
from urllib.parse import quote

from django.utils import timezone

from apps.invitations.models import Event, Household
from apps.invitations.placeholders import all_facts, fill
from apps.invitations.voice import voice_of


def message_pattern(event: Event) -> str:
    return event.share_message or voice_of(event).words["message"]


def whatsapp_link(event: Event, household: Household) -> str:
    """Opens the chat with the message typed. With no phone, WhatsApp asks whom to send it to."""
    pattern = message_pattern(event)
    pattern = pattern if "{link}" in pattern else f"{pattern}\n{{link}}"
    own = {"guest": household.name, "passes": str(household.passes), "link": household.link}
    message = fill(pattern, all_facts(event) | own)
    return f"https://wa.me/{household.phone.lstrip('+')}?text={quote(message, safe='')}"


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
    entry.add("summary", event.name)
    entry.add("description", link)
    entry.add("url", link)
    for place in event.places.all()[:1]:
        entry.add("location", ", ".join(filter(None, [place.name, place.address])))
    calendar = icalendar.Calendar(prodid="-//Peldano//Invitations//EN", version="2.0")
    calendar.add_component(entry)
    return calendar.to_ical()
