"""The invitation as data: a version's texts, the event's facts as they are now, and the theme.

The API returns this, and the guests' page and the card are drawn from it.
"""

from collections.abc import Collection
from copy import copy
from typing import Any
from urllib.parse import urlencode

from django.db.models import prefetch_related_objects

from apps.invitations.choices import Section
from apps.invitations.claims.review import unconfirmed
from apps.invitations.events.editing import LISTS
from apps.invitations.models import Event, Moment, Photo, Version
from apps.invitations.placeholders import all_facts, fill, place_label, with_built_in
from apps.invitations.sections import QUESTIONS, draft_sections, fields_of, kind_of
from apps.invitations.studio.versions import built_in_sections
from apps.invitations.theme import ROLES, Theme, fonts_of, inks_of
from apps.invitations.voice import voice_of

Invitation = dict[str, Any]
SCHEMA_VERSION = 2


def invitation_of(
    event: Event, version: Version, sections: list[str] | None = None, for_guests: bool = False
) -> Invitation:
    """`for_guests` leaves out each text that holds a phrase which the host has yet to confirm."""
    prefetch_related_objects([event], *LISTS, "photos")
    sections = sections or draft_sections(event)
    facts = all_facts(event)
    withheld = {s.path for s in unconfirmed(event, version, sections)} if for_guests else set()
    # A question's built-in answer would not fit the question that was written.
    written = {
        path: "" if path in withheld else text
        for path, text in version.texts.items()
        if path not in withheld or kind_of(path) in ("question", "answer")
    }
    texts = {path: fill(text, facts) for path, text in with_built_in(event, written).items()}
    built_in = built_in_sections(version, sections)
    return {
        "schema_version": SCHEMA_VERSION,
        "language": event.language,
        "event": _when_and_where(event, facts),
        "theme": _theme(version.theme),
        "sections": [
            {
                "type": name,
                **_words(name, texts),
                **_facts(name, event, withheld),
                "built_in": name in built_in,
            }
            for name in sections
        ],
    }


def published_invitation(event: Event) -> Invitation:
    """A section that is switched off goes at once; a new one waits to be published."""
    version = event.versions.get(number=event.published_version or 0)
    still_on = draft_sections(event)
    sections = [section for section in event.published_sections if section in still_on]
    return invitation_of(event, version, sections, for_guests=True)


def as_published(event: Event) -> Event:
    """The event in the language that its guests read. It must not be saved."""
    if event.published_language:
        event = copy(event)
        event.language = event.published_language
    return event


def theme_in(invitation: Invitation) -> Theme:
    return invitation["theme"] | invitation["theme"]["palette"]


def _when_and_where(event: Event, facts: dict[str, str]) -> dict[str, Any]:
    return {
        "name": event.name,
        "type": event.type,
        "starts_at": event.start.isoformat(),
        "timezone": event.timezone,
        "date": facts["date"],
        "time": facts["time"],
        "venue": event.venue,
        "dress_code": event.dress_code,
        "rsvp_deadline": event.rsvp_deadline and event.rsvp_deadline.isoformat(),
    }


def _theme(theme: Theme) -> dict[str, Any]:
    fonts = fonts_of(theme)
    return {
        "template": theme["template"],
        "font_pair": theme["font_pair"],
        "fonts": {"heading": fonts.heading.family, "body": fonts.body.family},
        "palette": {role: theme[role] for role in ROLES} | {"text": inks_of(theme)["text"]},
        "colors": theme["colors"],
    }


def _words(section: str, texts: dict[str, str]) -> dict[str, Any]:
    if section != Section.FAQ:
        return {name: texts[f"{section}.{name}"] for name in fields_of(section)}
    pairs = [(texts[f"faq.question_{n}"], texts[f"faq.answer_{n}"]) for n in QUESTIONS]
    items = [{"question": question, "answer": answer} for question, answer in pairs]
    return {"title": texts["faq.title"], "items": [item for item in items if all(item.values())]}


def _facts(section: str, event: Event, withheld: Collection[str]) -> dict[str, Any]:
    match section:
        case Section.HERO:
            return {"title": event.name, "cover": next(iter(_photos(event, Photo.Use.COVER)), None)}
        case Section.LOCATION:
            return {"items": [_place(event, moment) for moment in event.places]}
        case Section.ITINERARY:
            return {"items": _timeline(event)}
        case Section.ACCOMMODATION | Section.REGISTRY:
            name = "hotels" if section == Section.ACCOMMODATION else "registries"
            offers = [
                {"name": o.name, "note": "" if f"{name}.{n}" in withheld else o.note, "url": o.url}
                for n, o in enumerate(getattr(event, name).all())
            ]
            return {"items": offers}
        case Section.SPONSORS:
            return {"items": [{"role": s.role, "names": s.names} for s in event.sponsors.all()]}
        case Section.GALLERY:
            return {"items": _photos(event, Photo.Use.GALLERY)}
        case Section.DRESS_CODE:
            return {"dress_code": event.dress_code}
    return {}


def _timeline(event: Event) -> list[dict[str, str]]:
    moments, voice = event.moments.all(), voice_of(event)
    if not any(moment.title for moment in moments):
        return []
    return [
        {"time": voice.unknown["time"] if m.time is None else voice.clock(m.time), "title": title}
        for m in moments
        if (title := m.title or (m.time and place_label(event, m)))
    ]


def _place(event: Event, moment: Moment) -> dict[str, str]:
    search = urlencode({"api": 1, "query": f"{moment.place_name}, {moment.address}"})
    by_address = f"https://www.google.com/maps/search/?{search}" if moment.address else ""
    return {
        "kind": moment.kind,
        "label": place_label(event, moment),
        "name": moment.place_name,
        "address": moment.address,
        "time": "" if moment.time is None else voice_of(event).clock(moment.time),
        "map_url": moment.map_url or by_address,
    }


def _photos(event: Event, use: str) -> list[dict[str, int]]:
    fields = ("id", "width", "height", "focus_x", "focus_y")
    photos = (photo for photo in event.photos.all() if photo.use == use)
    return [{name: getattr(photo, name) for name in fields} for photo in photos]
