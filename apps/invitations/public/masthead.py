"""The pieces of an invitation's opening, which the page, the card and the preview image share."""

import re
from typing import Any

from apps.core.text import fold_in_place
from apps.invitations.choices import EventType
from apps.invitations.models import Event, Household
from apps.invitations.voice import voice_of

_NAMES_THE_OCCASION = re.compile(
    r"\b(xv|15|quince\w*|boda|wedding|hochzeit|bauti\w+|baptism|taufe|cumple\w*|birthday"
    r"|geburtstag|gradua\w+|abschluss\w*|grupo|group|lerngruppe)\b"
)
_WEDDING_OF = re.compile(
    r"^(?:\w+ ){0,2}(?:boda|matrimonio|enlace|casamiento|wedding|hochzeit)"
    r"(?: civil| religios[oa])?(?: de| of| von)? ",
    re.IGNORECASE,
)
_COUPLE = re.compile(r"\b([A-ZÀ-Þ])\w*(?: [A-ZÀ-Þ]\w*)* (?i:y|e|&|\+|and|und) ([A-ZÀ-Þ])")


def masthead(event: Event, household: Household | None) -> dict[str, Any]:
    voice, start = voice_of(event), event.local_start
    parts = {"weekday": "EEEE", "day": "d", "month": "LLLL", "year": "y"}
    repeats = _NAMES_THE_OCCASION.search(fold_in_place(event.name))
    return {
        "occasion": voice.words["invited" if repeats else "occasion"],
        "monogram": _monogram(event),
        "fit": title_fit(event.name),
        "guest": household.name if household else "",
        "seats": voice.counted(household.passes, "one_pass", "passes") if household else "",
        "table": _table(event, household),
        **{name: voice.day(start.date(), pattern) for name, pattern in parts.items()},
    }


def _table(event: Event, household: Household | None) -> str:
    """A number gets the word for a table before it. A name such as "Mesa de honor" does not."""
    table = household.table if household else ""
    return voice_of(event).words["table"].replace("{table}", table) if 0 < len(table) < 4 else table


def title_fit(title: str) -> float:
    """How large a title may be set: 1 for a short name, less for a long word or many of them."""
    longest = max(map(len, title.split()), default=1)
    return round(max(0.3, min(1, 6.5 / longest, (9 / max(len(title), 1)) ** 0.5)), 2)


def _monogram(event: Event) -> str:
    couple = _COUPLE.search(_WEDDING_OF.sub("", event.name))
    if event.type == EventType.WEDDING and couple:
        return f"{couple[1]}&{couple[2]}"
    return "XV" if event.type == EventType.XV else str(event.local_start.year)
