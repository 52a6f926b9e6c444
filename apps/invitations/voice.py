"""How an event speaks to its guests: its language, form of address, dates and built-in wording.

These words are in `wording/` and not in the catalogues, since they vary by occasion and by tú
or usted, which gettext cannot express.
"""

import re
from dataclasses import dataclass
from datetime import date, time
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from apps.invitations.choices import Address
from apps.invitations.models import Event

_FORMS = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")


@dataclass(frozen=True)
class Voice:
    language: str  # its name, for a model
    locale: str
    date_pattern: str
    time_pattern: str
    unknown: dict[str, str]
    texts: dict[str, str]
    words: dict[str, str]

    def day(self, day: date, pattern: str = "") -> str:
        from babel.dates import format_date

        return format_date(day, pattern or self.date_pattern, self.locale)

    def clock(self, moment: time) -> str:
        from babel.dates import format_time

        written = format_time(moment, self.time_pattern, locale=self.locale)
        return written.replace(" ", "\N{NO-BREAK SPACE}")

    def listed(self, items: list[str]) -> str:
        from babel.lists import format_list

        return format_list(items, locale=self.locale)

    def counted(self, count: int, one: str, many: str) -> str:
        return self.words[one if count == 1 else many].replace("{count}", str(count))


def voice_of(event: Event) -> Voice:
    return _voice(event.language, event.type, event.address_as == Address.USTED)


@cache
def _voice(language: str, occasion: str, polite: bool) -> Voice:
    book = yaml.safe_load((Path(__file__).parent / "wording" / f"{language}.yaml").read_bytes())

    def chosen(entry: Any) -> str:
        text = entry if isinstance(entry, str) else entry.get(occasion, entry["any"])
        return _FORMS.sub(r"\2" if polite else r"\1", text)

    return Voice(
        language=book["language"],
        locale=book["locale"],
        date_pattern=book["date"],
        time_pattern=book["time"],
        unknown=book["unknown"],
        texts={path: chosen(entry) for path, entry in book["texts"].items()},
        words={name: chosen(entry) for name, entry in book["words"].items()},
    )
