"""What differs between two versions, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from apps.invitations.choices import FontPair, Section, Template
from apps.invitations.models import Event, Version
from apps.invitations.placeholders import with_built_in
from apps.invitations.sections import paths_of, section_of


@dataclass(frozen=True)
class Difference:
    path: str
    before: Any
    after: Any

    @property
    def section(self) -> str:
        return str(Section(section_of(self.path)).label)

    @property
    def sides(self) -> list[str]:
        """A theme's old and new value, as the host knows them."""
        names = dict(Template.choices if self.path == "template" else FontPair.choices)
        return [str(names.get(value, value or "–")) for value in (self.before, self.after)]

    @property
    def pieces(self) -> list[tuple[str, str, str]]:
        """Runs of (unchanged, removed, added) words."""
        old, new = re.findall(r"\S+\s*", self.before), re.findall(r"\S+\s*", self.after)
        return [
            ("".join(old[a:b]), "", "")
            if op == "equal"
            else ("", "".join(old[a:b]), "".join(new[c:d]))
            for op, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        ]


def compare(event: Event, old: Version, new: Version) -> dict[str, list[Difference]]:
    before, after = with_built_in(event, old.texts), with_built_in(event, new.texts)
    paths = paths_of(Section.values)
    return {
        "texts": [Difference(p, before[p], after[p]) for p in paths if before[p] != after[p]],
        "theme": [
            Difference(key, old.theme[key], value)
            for key, value in new.theme.items()
            if value != old.theme[key] and key != "colors"
        ],
    }
