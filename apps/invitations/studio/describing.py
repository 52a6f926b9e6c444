"""From the host's paragraph to proposed facts. Nothing is stored until the host confirms them."""

import re
from collections.abc import Callable
from datetime import date, time
from typing import Any

from django.utils import timezone
from pydantic import BaseModel

from apps.core.quoting import quoted
from apps.core.text import fold
from apps.generations.actions import Action
from apps.generations.call import Answer, Call
from apps.generations.gateway import ask
from apps.invitations.choices import EventType
from apps.invitations.events.editing import MAX_ROWS
from apps.invitations.studio.writing import MAX_TOKENS, TEXT_SCHEMA, object_schema
from apps.prompts.library import prompt
from apps.providers.types import Message


class Value(BaseModel):
    value: str | None = ""
    quote: str | None = ""


class Understood(BaseModel):
    type: Value | None = None
    name: Value | None = None
    date: Value | None = None
    rsvp_deadline: Value | None = None
    dress_code: Value | None = None
    moments: list[dict[str, str | None]]
    sponsors: list[dict[str, str | None]] = []


_VALUES: dict[str, Callable[[str], object]] = {
    "type": EventType,
    "name": str,
    "date": date.fromisoformat,
    "rsvp_deadline": date.fromisoformat,
    "dress_code": str,
}
_ROWS = {"moments": ("title", "time", "place_name", "address"), "sponsors": ("role", "names")}


def read_description(action: Action, description: str, fresh: bool) -> Answer[Understood]:
    def fields(*names: str) -> dict[str, Any]:
        return object_schema(dict.fromkeys([*names, "quote"], TEXT_SCHEMA))

    lists = {name: {"type": "array", "items": fields(*names)} for name, names in _ROWS.items()}
    schema = object_schema(dict.fromkeys(_VALUES, fields("value")) | lists)
    parts = [
        quoted("today", f"{timezone.localdate():%A %Y-%m-%d}"),
        quoted("description", description),
    ]
    message = Message("user", "\n\n".join(parts))
    call = Call("invitation", prompt("invitations.describe"), [message], MAX_TOKENS, schema)
    return ask(action, call, Understood, repair=True, fresh=fresh)


def proposal_from(understood: Understood, description: str) -> dict[str, Any]:
    """`facts`, each with its `quote`. What the host's words do not back goes to `left_out`."""
    words, answer = _words(description), understood.model_dump()
    facts: dict[str, Any] = {}
    left_out = []

    def is_backed(quote: str | None, *values: str) -> bool:
        if not (backed := bool(found := _words(quote or "")) and found <= words):
            left_out.append(" ".join(filter(None, values))[:200])
        return backed

    for name, parse in _VALUES.items():
        item = answer[name] or {}
        value = _parsed(parse, item.get("value"))
        if value and is_backed(item["quote"], value):
            facts[name] = {"value": value, "quote": item["quote"]}
    for name, names in _ROWS.items():
        facts[name] = []
        for item in answer[name][:MAX_ROWS]:
            row = {key: _parsed(_hour if key == "time" else str, item.get(key)) for key in names}
            if any(row.values()) and is_backed(item.get("quote"), *row.values()):
                hour = {"time": row["time"] or None} if "time" in row else {}
                facts[name].append(row | hour | {"quote": item["quote"]})
    return {"facts": facts, "left_out": left_out}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))


def _hour(text: str) -> str:
    return time.fromisoformat(text.zfill(5)).strftime("%H:%M")


def _parsed(parse: Callable[[str], object], text: str | None) -> str:
    """Empty if it cannot be read: the host then fills it in."""
    try:
        return str(parse(text.strip())) if text else ""
    except ValueError:
        return ""
