"""The few facts that a text may point to, and filling them in."""

import re
from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.invitations.choices import Section
from apps.invitations.models import Event, Moment
from apps.invitations.sections import QUESTIONS, Texts, paths_of
from apps.invitations.voice import voice_of

NAMES = ("name", "date", "time", "venue", "places", "dress_code", "deadline")
MESSAGE_PLACEHOLDERS = ("guest", "passes", "link", *NAMES)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_OF_A_MOMENT = re.compile(r"\{(?:time|place)_([1-9][0-9]{0,8})\}")
_ANYTHING_IN_BRACES = re.compile(r"\{+[^{}]*\}*|\}")
# A text is written before its facts are known, so the grammar around them is fixed afterwards.
_GRAMMAR_FIXES = [
    (re.compile(r"(?<=m\.)\.(?!\.)"), ""),  # "p.m." at the end of a sentence
    (re.compile(r"(?<=\b[Ll]a)s(?= 1:\d\d\xa0)"), ""),  # "a la 1:00", not "a las 1:00"
    (re.compile(r"(?<=\xa0Uhr) Uhr\b"), ""),
]


def known_facts(event: Event) -> dict[str, str]:
    """The placeholders that have a value, as the guests' language writes it."""
    voice, start = voice_of(event), event.local_start
    facts = {
        "name": event.name,
        "date": voice.day(start.date()),
        "time": voice.clock(start.time()) if event.has_time else "",
        "venue": event.venue,
        "places": _all_places(event),
        "dress_code": event.dress_code,
        "deadline": voice.day(event.rsvp_deadline) if event.rsvp_deadline else "",
    }
    place = ""
    for moment in event.moments.all():
        place = moment.place_name or place
        facts[f"time_{moment.number}"] = "" if moment.time is None else voice.clock(moment.time)
        facts[f"place_{moment.number}"] = place
    return {name: value for name, value in facts.items() if value}


def place_label(event: Event, moment: Moment) -> str:
    """What a place is for: "Ceremonia", or the host's own title."""
    return voice_of(event).words.get(moment.kind) or moment.title


def _all_places(event: Event) -> str:
    voice, places = voice_of(event), event.places
    if len({moment.place_name for moment in places}) < 2:
        return event.venue
    named = []
    for moment in places:
        hour = "" if moment.time is None else voice.clock(moment.time)
        use = ", ".join(filter(None, [place_label(event, moment), hour]))
        named.append(f"{moment.place_name} ({use})" if use else moment.place_name)
    return voice.listed(named)


def all_facts(event: Event) -> dict[str, str]:
    unknown = voice_of(event).unknown
    of_moments = {
        f"{name}_{number}": unknown[fact]
        for number in range(1, event.last_moment_number + 1)
        for name, fact in (("time", "time"), ("place", "venue"))
    }
    return unknown | {"places": unknown["venue"]} | of_moments | known_facts(event)


def fill(text: str, facts: Mapping[str, str]) -> str:
    text = _PLACEHOLDER.sub(lambda match: facts.get(match[1], match[0]), text)
    for pattern, fixed in _GRAMMAR_FIXES:
        text = pattern.sub(fixed, text)
    return text


def unknown_placeholders(text: str, names: Collection[str] = NAMES) -> list[str]:
    """What looks like a placeholder, but would reach the guests as it stands."""
    allowed = {f"{{{name}}}" for name in names}
    return [found for found in _ANYTHING_IN_BRACES.findall(text) if found not in allowed]


def check_placeholders(text: str, names: Collection[str], last_moment: int) -> None:
    text = _OF_A_MOMENT.sub(lambda found: "" if int(found[1]) <= last_moment else found[0], text)
    if strays := unknown_placeholders(text, names):
        detail = _("“%(stray)s” cannot be filled in. Use one of: %(names)s.")
        listed = ", ".join(f"{{{name}}}" for name in names)
        raise AppError("unknown_placeholder", detail % {"stray": strays[0], "names": listed})


def with_built_in(event: Event, texts: Texts) -> Texts:
    """Every path's text. A built-in question is left out while the event cannot answer it."""
    built_in = dict.fromkeys(paths_of(Section.values), "") | voice_of(event).texts
    known = known_facts(event)
    for n in QUESTIONS:
        if unknown_placeholders(built_in[f"faq.answer_{n}"], known):
            built_in[f"faq.question_{n}"] = built_in[f"faq.answer_{n}"] = ""
    return built_in | texts
