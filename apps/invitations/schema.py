"""The invitation as data: a version's texts, the event's facts as they are now, and the theme.

The API returns this, and the guests' page and the card are drawn from it.
"""

from typing import Any
from urllib.parse import urlencode

from django.db.models import prefetch_related_objects

from apps.invitations.choices import Section
from apps.invitations.events.editing import LISTS
from apps.invitations.models import Event, Photo, Place, Version
from apps.invitations.placeholders import all_facts, fill, with_built_in
from apps.invitations.sections import QUESTIONS, draft_sections, fields_of
from apps.invitations.studio.versions import built_in_sections
from apps.invitations.theme import ROLES, Theme, fonts_of, inks_of
from apps.invitations.voice import Voice, voice_of

Invitation = dict[str, Any]
SCHEMA_VERSION = 2


def invitation_of(event: Event, version: Version, sections: list[str] | None = None) -> Invitation:
    prefetch_related_objects([event], *LISTS, "photos")
    sections = sections or draft_sections(event)
    facts = all_facts(event)
    texts = {path: fill(text, facts) for path, text in with_built_in(event, version.texts).items()}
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
                **_facts(name, event),
                "built_in": name in built_in,
            }
            for name in sections
        ],
    }


def published_invitation(event: Event) -> Invitation:
    """A section that is switched off goes at once; a new one waits to be published."""
    version = event.versions.get(number=event.published_version or 0)
    still_on = draft_sections(event)
    return invitation_of(event, version, [s for s in event.published_sections if s in still_on])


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


def _facts(section: str, event: Event) -> dict[str, Any]:
    voice = voice_of(event)
    match section:
        case Section.HERO:
            return {"title": event.name, "cover": next(iter(_photos(event, Photo.Use.COVER)), None)}
        case Section.LOCATION:
            return {"items": [_place(place, voice) for place in event.places.all()]}
        case Section.ITINERARY:
            rows = event.itinerary.all()
            return {"items": [{"time": voice.clock(m.time), "title": m.title} for m in rows]}
        case Section.ACCOMMODATION | Section.REGISTRY:
            offers = event.hotels.all() if section == "accommodation" else event.registries.all()
            return {"items": [{"name": o.name, "note": o.note, "url": o.url} for o in offers]}
        case Section.SPONSORS:
            return {"items": [{"role": s.role, "names": s.names} for s in event.sponsors.all()]}
        case Section.GALLERY:
            return {"items": _photos(event, Photo.Use.GALLERY)}
        case Section.DRESS_CODE:
            return {"dress_code": event.dress_code}
    return {}


def _place(place: Place, voice: Voice) -> dict[str, str]:
    search = urlencode({"api": 1, "query": f"{place.name}, {place.address}"})
    by_address = f"https://www.google.com/maps/search/?{search}" if place.address else ""
    return {
        "kind": place.kind,
        "label": voice.words.get(place.kind, ""),
        "name": place.name,
        "address": place.address,
        "time": voice.clock(place.time) if place.time else "",
        "map_url": place.map_url or by_address,
    }


def _photos(event: Event, use: str) -> list[dict[str, int]]:
    photos = (photo for photo in event.photos.all() if photo.use == use)
    return [{"id": photo.pk, "width": photo.width, "height": photo.height} for photo in photos]
