"""Asking a model for an invitation's words, and refusing those that state a fact of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, StringConstraints, create_model

from apps.core.quoting import quoted
from apps.generations.actions import Action
from apps.generations.call import Answer, Call, Unusable
from apps.generations.gateway import ask
from apps.invitations.choices import Section
from apps.invitations.claims.checking import backed_by, invented, tied_to
from apps.invitations.claims.patterns import Readings
from apps.invitations.models import Event
from apps.invitations.placeholders import known_facts, strays_in, with_built_in
from apps.invitations.sections import (
    MAX_LENGTH,
    QUESTIONS,
    Texts,
    draft_sections,
    fields_of,
    guest_count,
    kind_of,
    paths_of,
    section_of,
)
from apps.invitations.studio.versions import draft_of
from apps.invitations.voice import voice_of
from apps.prompts.library import prompt
from apps.providers.types import Message
from apps.vision.scheme import Design

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
MAX_TOKENS = 2500
_REMEMBERED_REQUESTS = 6
_TEXT = {"type": "string"}


class Question(BaseModel):
    question: Words
    answer: Words


class Faq(BaseModel):
    title: Words
    items: list[Question]


class Change(BaseModel):
    path: str
    text: Annotated[str, StringConstraints(strip_whitespace=True)]


class Changes(BaseModel):
    changes: list[Change]
    reply: str = Field("", max_length=600)


@dataclass(frozen=True)
class Brief:
    """What the model may write, and the only facts that it may state."""

    sections: list[str]
    given: Readings
    start: datetime | date
    deadline: date | None
    venue: str

    def check(self, texts: Texts) -> None:
        problems, facts = [], []
        for path, text in texts.items():
            if len(text) > (longest := MAX_LENGTH[kind_of(path)]):
                problems.append(f"{path}: longer than {longest} characters.")
                continue
            problems += [f"{path}: {stray} is no placeholder." for stray in strays_in(text)]
            for fact in invented(self._tied(path, text), self.given):
                facts.append(fact)
                problems.append(f"{path}: the host did not write “{fact}”. Use a placeholder.")
        if facts:
            detail = _(
                "The model made up a detail (“%(fact)s”), so your invitation was left as it was. "
                "Try again, or put that detail in your request."
            )
            raise Unusable(detail % {"fact": facts[0][:60]}, problems)
        if problems:
            raise Unusable(_("The model's texts did not fit the invitation. Try again."), problems)

    def tied(self, texts: Texts) -> Texts:
        """Where the model repeated the event's date, time or place, point to the fact instead."""
        return {path: self._tied(path, text) for path, text in texts.items()}

    def _tied(self, path: str, text: str) -> str:
        if section_of(path) == Section.STORY:  # they may well have met on that day, in that place
            return text
        is_proper_name = " " in self.venue  # "Casa" may be just a word
        text = text.replace(self.venue, "{venue}") if is_proper_name else text
        return tied_to(self.start, text, self.deadline, self.given)


def open_sections(event: Event) -> list[str]:
    return [section for section in draft_sections(event) if section not in event.locked]


def write(
    action: Action, event: Event, request: str, design: Design | None, fresh: bool
) -> tuple[Answer[Any], Texts]:
    """The texts of every section that is not locked."""
    brief = _brief(event, [request])
    parts = [quoted("event", _event_data(event, brief)), quoted("request", request)]
    if design:
        parts.insert(1, quoted("look", {"mood": design["mood"], "style": design["style_hints"]}))
    schema = _object({section: _schema_of(section) for section in brief.sections})
    answer = ask(
        action,
        _call("invitation", "generate", brief, parts, schema),
        _shape(tuple(brief.sections)),
        check=lambda value: brief.check(_flat(value)),
        repair=True,
        fresh=fresh,
    )
    return answer, brief.tied(_flat(answer.value))


def revise(
    action: Action, event: Event, instruction: str, fresh: bool
) -> tuple[Answer[Changes], Texts]:
    """Only the texts that the instruction changes: the model never restates the others."""
    asked = event.versions.exclude(request="").order_by("-number")[:_REMEMBERED_REQUESTS]
    earlier = list(asked.values_list("request", flat=True))[::-1]
    shown = with_built_in(event, draft_of(event).texts)
    brief = _brief(event, [instruction, *earlier, *shown.values()])
    current = {path: shown[path] for path in paths_of(brief.sections)}
    parts = [
        quoted("event", _event_data(event, brief) | {"locked_sections": event.locked}),
        quoted("earlier_requests", earlier),
        quoted("texts", current),
        quoted("instruction", instruction),
    ]
    change = _object({"path": {"type": "string", "enum": list(current)}, "text": _TEXT})
    schema = _object({"changes": {"type": "array", "items": change}, "reply": _TEXT})

    def changed(value: Changes) -> Texts:
        if unknown := [f"{c.path[:60]} is no path." for c in value.changes if c.path not in shown]:
            raise Unusable(_("The model's texts did not fit the invitation. Try again."), unknown)
        return {c.path: c.text for c in value.changes if current.get(c.path, c.text) != c.text}

    call = _call("invitation change", "modify", brief, parts, schema)
    answer = ask(
        action, call, Changes, check=lambda v: brief.check(changed(v)), repair=True, fresh=fresh
    )
    return answer, brief.tied(changed(answer.value))


def _brief(event: Event, words: Sequence[str]) -> Brief:
    typed = [event.name, event.description, event.story_notes, event.faq_notes, event.dress_code]
    typed += [f"{place.name}\n{place.address}" for place in event.places.all()]
    typed += [f"{hotel.name}\n{hotel.note}" for hotel in event.hotels.all()]
    typed += [f"{gift.name}\n{gift.note}" for gift in event.registries.all()]
    typed += [str(row) for row in (*event.sponsors.all(), *event.itinerary.all())]
    hours = [place.time for place in event.places.all()] + [m.time for m in event.itinerary.all()]
    typed += [f"{hour:%H:%M}" for hour in hours if hour]
    typed += [str(n) for n in (event.start.year, event.capacity, guest_count(event)) if n]
    given = backed_by([*words, *typed])
    return Brief(open_sections(event), given, event.start, event.rsvp_deadline, event.venue)


def _event_data(event: Event, brief: Brief) -> dict[str, Any]:
    rows: dict[str, list[str]] = {
        Section.LOCATION: [f"{place.kind}: {place.name}" for place in event.places.all()],
        Section.ITINERARY: [moment.title for moment in event.itinerary.all()],
        Section.ACCOMMODATION: [hotel.name for hotel in event.hotels.all()],
        Section.REGISTRY: [registry.name for registry in event.registries.all()],
        Section.SPONSORS: [f"{row.role}: {row.names}" for row in event.sponsors.all()],
    }
    data = {
        "name": event.name,
        "type": event.type,
        "language": voice_of(event).language,
        "tone": event.tone,
        "address_guests_as": voice_of(event).words["you"],
        "guest_count": guest_count(event),
        "description": event.description,
        "story_notes": event.story_notes,
        "faq_notes": event.faq_notes,
        "placeholders": {f"{{{name}}}": value for name, value in known_facts(event).items()},
        "listed_by_the_page": {s: rows[s] for s in brief.sections if rows.get(s)},
        "sections": brief.sections,
    }
    return {name: value for name, value in data.items() if value}


def _call(purpose: str, task: str, brief: Brief, parts: list[str], schema: dict[str, Any]) -> Call:
    wanted = tuple(f"- {section}:" for section in brief.sections)
    guide = [
        line for line in prompt("invitations.sections").splitlines() if line.startswith(wanted)
    ]
    rules = prompt("invitations.rules")
    system = prompt(f"invitations.{task}", rules=rules, sections="\n".join(guide))
    return Call(purpose, system, [Message("user", "\n\n".join(parts))], MAX_TOKENS, schema)


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    """Written out, with no `$ref`, since not every vendor follows one."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _schema_of(section: str) -> dict[str, Any]:
    if section != Section.FAQ:
        return _object(dict.fromkeys(fields_of(section), _TEXT))
    item = _object({"question": _TEXT, "answer": _TEXT})
    return _object({"title": _TEXT, "items": {"type": "array", "items": item}})


@lru_cache(maxsize=64)
def _shape(sections: tuple[str, ...]) -> type[BaseModel]:
    def part(section: str) -> type[BaseModel]:
        fields: dict[str, Any] = dict.fromkeys(fields_of(section), (Words, ...))
        return Faq if section == Section.FAQ else create_model(section, **fields)

    parts: dict[str, Any] = {section: (part(section), ...) for section in sections}
    return create_model("Invitation", **parts)


def _flat(answer: BaseModel) -> Texts:
    texts: Texts = {}
    for section, fields in answer.model_dump().items():
        for n, item in zip(QUESTIONS, fields.get("items", []), strict=False):
            fields |= {f"question_{n}": item["question"], f"answer_{n}": item["answer"]}
        texts |= {f"{section}.{name}": fields.get(name, "") for name in fields_of(section)}
    return texts
