"""The phrases that wait for the host's word. Guests never read a text that holds one.

A phrase is suspect if a model may have made it up, if it spells out a time, date or place that
the event no longer has, or if it was written before the event's language changed.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, time
from typing import Literal, NamedTuple

from apps.core.text import fold_in_place
from apps.invitations.claims.checking import bare_hours, claims_in, reading_of, replaced
from apps.invitations.claims.patterns import Readings
from apps.invitations.models import Event, Version
from apps.invitations.placeholders import known_facts
from apps.invitations.sections import Texts, draft_sections, section_of

MESSAGES = ("share_message", "reminder_message")
_MAX_FORMER_FACTS = 100


class Fact(NamedTuple):
    name: str  # its placeholder's, if it has one
    kind: str  # "time", "date" or "place"
    value: str

    @property
    def parsed(self) -> time | date:
        return (time if self.kind == "time" else date).fromisoformat(self.value)


@dataclass(frozen=True)
class Suspect:
    path: str  # "hero.subtitle", "share_message" or "hotels.0"
    phrase: str
    reason: Literal["invented", "outdated", "language"]
    text: str
    suggestion: str = ""  # the text with a placeholder in the place of the phrase


def facts_of(event: Event) -> list[Fact]:
    days = {"date": event.local_start.date(), "deadline": event.rsvp_deadline}
    facts = [Fact(name, "date", day.isoformat()) for name, day in days.items() if day]
    for moment in event.moments.all():
        if moment.time is not None:
            facts.append(Fact(f"time_{moment.number}", "time", moment.time.isoformat()))
        if moment.place_name:
            facts.append(Fact(f"place_{moment.number}", "place", moment.place_name))
        if moment.address:
            facts.append(Fact(f"address_{moment.number}", "place", moment.address))
    return facts


def note_changes(event: Event, before: list[Fact]) -> None:
    """Remember the facts that are gone, and ask again about confirmed phrases that state one."""
    now = facts_of(event)
    gone = [fact for fact in before if not _still_holds(fact, now)]
    earlier = [fact for fact in _former(event) if not _still_holds(fact, now)]
    event.former_facts = [list(f) for f in dict.fromkeys(gone + earlier)][:_MAX_FORMER_FACTS]
    event.confirmed = [
        [path, phrase, *language]
        for path, phrase, *language in event.confirmed
        if language or not any(_outdated(event, path, phrase, gone))
    ]


def former_readings(event: Event) -> Readings:
    return {reading_of(fact.parsed) for fact in _former(event) if fact.kind != "place"}


def unconfirmed(
    event: Event, version: Version, sections: Collection[str] | None = None
) -> list[Suspect]:
    sections = draft_sections(event) if sections is None else sections
    texts = {p: text for p, text in version.texts.items() if text and section_of(p) in sections}
    found = [
        Suspect(p, phrase, "invented", texts[p]) for p, phrase in version.suspects if p in texts
    ]
    found += [
        Suspect(path, text, "language", text)
        for path, text in texts.items()
        if version.languages.get(path, event.language) != event.language
    ]
    return _open(event, [*outdated(event, texts | _typed_details(event, sections)), *found])


def outdated(event: Event, texts: Texts) -> list[Suspect]:
    former = _former(event)
    found = (s for path, text in texts.items() for s in _outdated(event, path, text, former))
    return _open(event, list(found)) if former else []


def confirm(event: Event, suspects: list[Suspect]) -> None:
    """The caller has locked the event."""
    event.confirmed = [*event.confirmed, *(_key(event, suspect) for suspect in suspects)]
    Event.objects.filter(pk=event.pk).update(confirmed=event.confirmed)


def _key(event: Event, suspect: Suspect) -> list[str]:
    """A text that is right in one language is not confirmed for the next."""
    return [suspect.path, suspect.phrase, *([event.language] * (suspect.reason == "language"))]


def _open(event: Event, suspects: list[Suspect]) -> list[Suspect]:
    first: dict[tuple[str, ...], Suspect] = {}
    for suspect in suspects:
        first.setdefault(tuple(_key(event, suspect)), suspect)
    return [suspect for key, suspect in first.items() if list(key) not in event.confirmed]


def _typed_details(event: Event, sections: Collection[str]) -> Texts:
    """What the host typed outside the versions, and guests read."""
    typed = {name: getattr(event, name) for name in MESSAGES}
    for section, name in (("accommodation", "hotels"), ("registry", "registries")):
        if section in sections:
            typed |= {f"{name}.{n}": row.note for n, row in enumerate(getattr(event, name).all())}
    return typed


def _former(event: Event) -> list[Fact]:
    return [Fact(*stored) for stored in event.former_facts]


def _still_holds(fact: Fact, now: list[Fact]) -> bool:
    if all(new.name != fact.name for new in now):  # its moment is gone, but another may have it
        return any(new.value == fact.value for new in now)
    if fact.kind != "place":
        return fact in now
    # "San Juan" is still right once it is spelled out as "Parroquia de San Juan".
    return any(new.name == fact.name and _find(fact.value, new.value) for new in now)


def _outdated(event: Event, path: str, text: str, former: list[Fact]) -> Iterator[Suspect]:
    for fact in former:
        if fact.kind == "place":
            # The last two words too, since people shorten "Parroquia de San Juan".
            short = " ".join(fact.value.split()[-2:])
            if found := _find(fact.value, text) or _find(short, text):
                fixed = f"{text[: found.start()]}{{{fact.name}}}{text[found.end() :]}"
                phrase = text[found.start() : found.end()]
                yield Suspect(path, phrase, "outdated", text, _offered(event, path, fact, fixed))
            continue
        value = fact.parsed
        for claim in (*claims_in(text), *bare_hours(text)):
            if reading_of(value) in claim.readings:
                fixed = replaced(text, claim, fact.name, value)
                yield Suspect(
                    path, claim.phrase, "outdated", text, _offered(event, path, fact, fixed)
                )
            elif fact.name == "date" and _is_old_weekday(event, value, claim.readings):
                yield Suspect(path, claim.phrase, "outdated", text)


def _is_old_weekday(event: Event, old: time | date, readings: Collection[object]) -> bool:
    weekday = old.isoweekday() if isinstance(old, date) else None
    return weekday != event.local_start.isoweekday() and ("weekday", weekday) in readings


def _offered(event: Event, path: str, fact: Fact, fixed: str) -> str:
    """Only if the placeholder went in, can be used there, and has a value."""
    is_usable = section_of(path) not in ("hotels", "registries") and fact.name in known_facts(event)
    return fixed if is_usable and f"{{{fact.name}}}" in fixed else ""


def _find(words: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\w){re.escape(fold_in_place(words))}(?!\w)", fold_in_place(text))
