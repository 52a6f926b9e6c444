"""Asking a model for an invitation's words, and marking those that it may have made up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, time
from functools import lru_cache
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, StringConstraints, create_model

from apps.core.errors import AppError
from apps.core.quoting import quoted
from apps.generations.actions import Action
from apps.generations.call import Answer, Call, Unusable
from apps.generations.gateway import ask
from apps.invitations.choices import Section
from apps.invitations.claims.checking import backed_by, reading_of, suspects_in, with_placeholders
from apps.invitations.claims.patterns import Readings
from apps.invitations.claims.review import former_readings
from apps.invitations.models import Event
from apps.invitations.placeholders import (
    all_facts,
    known_facts,
    place_label,
    unknown_placeholders,
    with_built_in,
)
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
TEXT_SCHEMA = {"type": "string"}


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
    placeholders: list[str]
    hours_and_days: dict[str, time | date]  # by placeholder
    places: dict[str, str]

    def check(self, texts: Texts) -> None:
        problems = []
        for path, text in texts.items():
            if len(text) > (longest := MAX_LENGTH[kind_of(path)]):
                problems.append(f"{path}: longer than {longest} characters.")
            unknown = unknown_placeholders(text, self.placeholders)
            problems += [f"{path}: {found} is no placeholder." for found in unknown]
        if problems:
            raise Unusable(_("The model's texts did not fit the invitation. Try again."), problems)

    def draft(self, answer: Answer[Any], texts: Texts) -> "Draft":
        texts = {path: self._with_placeholders(path, text) for path, text in texts.items()}
        found = [
            [p, phrase] for p, text in texts.items() for phrase in suspects_in(text, self.given)
        ]
        return Draft(answer, texts, found)

    def _with_placeholders(self, path: str, text: str) -> str:
        """Where the model repeated one of the event's dates, times or places, point to it."""
        if section_of(path) == Section.STORY:  # they may well have met on that day, in that place
            return text
        for name, place in sorted(self.places.items(), key=lambda each: -len(each[1])):
            if " " in place:  # "Casa" may be just a word
                text = text.replace(place, f"{{{name}}}")
        return with_placeholders(text, self.hours_and_days)


@dataclass(frozen=True)
class Draft:
    answer: Answer[Any]
    texts: Texts
    suspects: list[list[str]]  # path and phrase


def open_sections(event: Event) -> list[str]:
    return [section for section in draft_sections(event) if section not in event.locked]


def write(action: Action, event: Event, request: str, design: Design | None, fresh: bool) -> Draft:
    """The texts of every section that is not locked."""
    brief = _brief(event, [request])
    parts = [quoted("event", _event_data(event, brief)), quoted("request", request)]
    if design:
        parts.insert(1, quoted("look", {"mood": design["mood"], "style": design["style_hints"]}))
    schema = object_schema({section: _schema_of(section) for section in brief.sections})
    call = _call("invitation", "generate", brief, parts, schema)
    return _ask(action, call, _shape(tuple(brief.sections)), _flat, brief, fresh)


def revise(action: Action, event: Event, instruction: str, fresh: bool) -> Draft:
    """Only the texts that the instruction changes: the model never restates the others."""
    asked = event.versions.exclude(request="").order_by("-number")[:_REMEMBERED_REQUESTS]
    earlier = list(asked.values_list("request", flat=True))[::-1]
    shown = with_built_in(event, draft_of(event).texts)
    brief = _brief(event, [instruction, *earlier, *shown.values()])
    current = {path: shown[path] for path in paths_of(brief.sections)}
    locked = paths_of(event.locked)  # passed on, so that the host is told that they were kept
    parts = [
        quoted("event", _event_data(event, brief) | {"locked_sections": event.locked}),
        quoted("earlier_requests", earlier),
        quoted("texts", current),
        quoted("instruction", instruction),
    ]
    change = object_schema({"path": {"type": "string", "enum": list(current)}, "text": TEXT_SCHEMA})
    schema = object_schema({"changes": {"type": "array", "items": change}, "reply": TEXT_SCHEMA})

    def changed(value: Changes) -> Texts:
        if unknown := [f"{c.path[:60]} is no path." for c in value.changes if c.path not in shown]:
            raise Unusable(_("The model's texts did not fit the invitation. Try again."), unknown)
        wanted = [c for c in value.changes if c.path in current or c.path in locked]
        return {c.path: c.text for c in wanted if shown[c.path] != c.text}

    call = _call("invitation change", "modify", brief, parts, schema)
    return _ask(action, call, Changes, changed, brief, fresh)


def _ask(
    action: Action,
    call: Call,
    shape: type[Any],
    texts_of: Callable[[Any], Texts],
    brief: Brief,
    fresh: bool,
) -> Draft:
    """Suspect phrases get one attempt at repair. Those that remain are for the host to judge."""

    def attempt(call: Call, repair: bool) -> Draft:
        answer = ask(
            action,
            call,
            shape,
            check=lambda v: brief.check(texts_of(v)),
            repair=repair,
            fresh=fresh,
        )
        return brief.draft(answer, texts_of(answer.value))

    first = attempt(call, repair=True)
    if not first.suspects:
        return first
    problems = [f"{path}: the host did not write “{phrase}”." for path, phrase in first.suspects]
    request = prompt("generations.repair", problems=quoted("problems", problems))
    exchange = [
        Message("assistant", first.answer.value.model_dump_json()),
        Message("user", request),
    ]
    try:
        second = attempt(replace(call, messages=[*call.messages, *exchange]), repair=False)
    except AppError:
        return first
    before, after = first.answer.cost_usd, second.answer.cost_usd
    cost = None if before is None or after is None else before + after
    return replace(second, answer=replace(second.answer, cost_usd=cost))


def _brief(event: Event, words: Sequence[str]) -> Brief:
    moments, day = list(event.moments.all()), event.local_start.date()
    typed = [event.name, event.description, event.story_notes, event.faq_notes, event.dress_code]
    typed += [f"{moment.title}\n{moment.place_name}\n{moment.address}" for moment in moments]
    typed += [f"{hotel.name}\n{hotel.note}" for hotel in event.hotels.all()]
    typed += [f"{gift.name}\n{gift.note}" for gift in event.registries.all()]
    typed += [row.names for row in event.sponsors.all()]
    typed += [str(n) for n in (day.year, event.capacity, guest_count(event)) if n]
    values: dict[str, time | date] = {"date": day}
    if event.rsvp_deadline:
        values["deadline"] = event.rsvp_deadline
    is_one = len(moments) == 1
    values |= {"time" if is_one else f"time_{m.number}": m.time for m in moments if m.time}
    places = {"venue" if is_one else f"place_{m.number}": m.place_name for m in event.places}
    # The description may still name a time that has been moved since.
    given = backed_by([*words, *typed]) - former_readings(event)
    given |= {
        *map(reading_of, values.values()),
        ("month", day.month),
        ("weekday", day.isoweekday()),
    }
    return Brief(open_sections(event), given, list(all_facts(event)), values, places)


def _event_data(event: Event, brief: Brief) -> dict[str, Any]:
    rows: dict[str, list[str]] = {
        Section.LOCATION: [moment.place_name for moment in event.places],
        Section.ITINERARY: [moment.title for moment in event.itinerary],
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
        "moments": [
            {
                "what": moment.title or place_label(event, moment),
                "time": f"{{time_{moment.number}}}",
                "place": f"{{place_{moment.number}}}",
            }
            for moment in event.moments.all()
            if moment.title or place_label(event, moment)
        ],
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


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """Written out, with no `$ref`, since not every vendor follows one."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _schema_of(section: str) -> dict[str, Any]:
    if section != Section.FAQ:
        return object_schema(dict.fromkeys(fields_of(section), TEXT_SCHEMA))
    item = object_schema({"question": TEXT_SCHEMA, "answer": TEXT_SCHEMA})
    return object_schema({"title": TEXT_SCHEMA, "items": {"type": "array", "items": item}})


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
