"""Which sections an invitation has, and which texts each of them holds."""

from collections.abc import Collection, Iterable

from django.db.models import Sum

from apps.invitations.choices import EventType, Section, Tone
from apps.invitations.models import Event

Texts = dict[str, str]  # by path: "hero.subtitle", "faq.answer_2"

LARGE_EVENT = 100
QUESTIONS = range(1, 7)
ALWAYS = (Section.HERO, Section.EVENT_DETAILS, Section.LOCATION)
MAX_LENGTH = {"title": 80, "subtitle": 240, "text": 1200, "question": 160, "answer": 600}
_FIELDS: dict[str, list[str]] = {
    Section.HERO: ["subtitle"],
    Section.EVENT_DETAILS: ["title"],
    Section.LOCATION: ["title"],
    Section.FAQ: ["title", *(f"{part}_{n}" for n in QUESTIONS for part in ("question", "answer"))],
}


def sections_for(kind: str, tone: str, guests: int | None, enabled: Collection[str]) -> list[str]:
    wanted = {*ALWAYS, *enabled}
    if kind in (EventType.WEDDING, EventType.XV):
        wanted.add(Section.STORY)
    if tone == Tone.FORMAL or (guests or 0) >= LARGE_EVENT:
        wanted.add(Section.FAQ)
    return [section for section in Section.values if section in wanted]


def guest_count(event: Event) -> int | None:
    return event.households.aggregate(passes=Sum("passes"))["passes"] or event.capacity


def draft_sections(event: Event) -> list[str]:
    return sections_for(event.type, event.tone, guest_count(event), event.sections)


def fields_of(section: str) -> list[str]:
    return _FIELDS.get(section, ["title", "text"])


def paths_of(sections: Iterable[str]) -> list[str]:
    return [f"{section}.{field}" for section in sections for field in fields_of(section)]


def section_of(path: str) -> str:
    return path.partition(".")[0]


def kind_of(path: str) -> str:
    """One of MAX_LENGTH's keys."""
    return path.partition(".")[2].partition("_")[0]
