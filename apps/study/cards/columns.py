"""Which column of a table holds what: a suggestion, and the learner's choice over it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.core.errors import AppError
from apps.study.cards import cloze
from apps.study.cards.headings import role_named
from apps.study.cards.rows import Row, Sheet, find_header

MAX_COLUMNS = 100
_SAMPLES, _SAMPLE_LENGTH = 3, 80
_ANKI_ROLES = {"tags column": "tags", "deck column": "subtopic"}


class Role(models.TextChoices):
    FRONT = "front", gettext_lazy("Question")
    BACK = "back", gettext_lazy("Answer")
    EXTRA = "extra", gettext_lazy("Note")
    TAGS = "tags", gettext_lazy("Tags")
    SUBTOPIC = "subtopic", gettext_lazy("Subtopic")
    UNUSED = "unused", gettext_lazy("Leave out")


@dataclass(frozen=True)
class Choice:
    """What is left out is as suggested. Columns count from 1."""

    front: int | None = None
    back: int | None = None
    columns: Sequence[str] = ()  # a role for each, from the first
    header: bool | None = None


class Column(NamedTuple):
    number: int
    name: str
    role: str
    samples: list[str]


@dataclass(frozen=True)
class Layout:
    columns: list[Column]
    usual_width: int
    max_width: int  # a row with more cells is refused
    titles: list[Row]
    header: Row | None
    body: list[Row]
    is_ambiguous: bool  # too much of a guess to import unconfirmed

    def indexes(self, role: str) -> list[int]:
        return [column.number - 1 for column in self.columns if column.role == role]


def layout_of(sheet: Sheet, choice: Choice) -> Layout:
    at = _header_index(sheet, choice.header)
    header = None if at is None else sheet.rows[at]
    body = sheet.rows if at is None else sheet.rows[at + 1 :]
    names = header.cells if header else _anki_names(sheet)
    usual, widest = _widths(sheet, names, body, choice)
    names = [*names, *[""] * widest][:widest]
    cells = [[row.cells[i] for row in body if row.cells[i : i + 1] > [""]] for i in range(widest)]
    # A row that is wider than most may have a separator in its text, unless that is a tab.
    rare = ["extra" if sheet.separator == "\t" else "unused"] * (widest - usual)
    roles = _chosen(_suggested(sheet, names[:usual], body, cells[:usual]) + rare, choice)
    columns = [
        Column(index + 1, name[:_SAMPLE_LENGTH], role, [c[:_SAMPLE_LENGTH] for c in own[:_SAMPLES]])
        for index, (name, role, own) in enumerate(zip(names, roles, cells, strict=True))
    ]
    is_told = header or sheet.is_from_anki or choice.front or choice.back or choice.columns
    is_ambiguous = not is_told and sum(map(bool, cells[:usual])) > 3
    width = max([usual, *(column.number for column in columns if column.role != Role.UNUSED)])
    return Layout(columns, usual, width, sheet.rows[: at or 0], header, body, is_ambiguous)


def _header_index(sheet: Sheet, wanted: bool | None) -> int | None:
    if wanted is False or (sheet.is_from_anki and not wanted):
        return None
    found = find_header(sheet.rows)
    if found is None and wanted:
        return next((index for index, row in enumerate(sheet.rows) if len(row.cells) > 1), None)
    return found


def _anki_names(sheet: Sheet) -> list[str]:
    names = sheet.directives.get("columns")
    return [name.strip(' "') for name in names.split(sheet.separator)] if names else []


def _widths(sheet: Sheet, names: list[str], body: list[Row], choice: Choice) -> tuple[int, int]:
    """How many cells most rows have, and how many the widest has."""
    widths = Counter(len(row.cells) for row in body)
    widest = max([len(names), *widths, 2])
    common = max(widths, key=lambda width: (widths[width], -width), default=2)
    usual = widest if sheet.is_from_anki else max(len(names) or common, 2)
    if usual > MAX_COLUMNS:
        detail = _("A file holds at most %(most)s columns. Delete those that you do not need.")
        raise AppError("too_many_columns", detail % {"most": MAX_COLUMNS})
    widest = min(widest, MAX_COLUMNS)
    if (asked := max(choice.front or 0, choice.back or 0)) > widest:
        raise AppError("bad_column", _("This file has no column %(number)s.") % {"number": asked})
    return usual, widest


def _suggested(
    sheet: Sheet, names: list[str], body: list[Row], cells: list[list[str]]
) -> list[str]:
    roles: dict[int, str] = {}
    for name, value in sheet.directives.items():
        if name.endswith(" column") and re.fullmatch(r"[1-9][0-9]?", value.strip()):
            roles[int(value) - 1] = _ANKI_ROLES.get(name, "unused")
    named = [role_named(name) for name in names]
    for index, role in enumerate(named):
        if role in Role.values and (role == "extra" or role not in roles.values()):
            roles.setdefault(index, str(role))
    # With both sides named, the file says what it wants on its cards.
    rest = "unused" if {"front", "back"} <= set(roles.values()) else "extra"
    free = [index for index in range(len(names)) if index not in roles]
    free.sort(key=lambda index: (not cells[index], named[index] != "language"))
    if len(free) + len({"front", "back"} & set(roles.values())) > 2 and _is_numbering(cells, names):
        free = [index for index in free if index]
        roles.setdefault(0, "unused")
    if free and "front" not in roles.values():
        roles[free.pop(0)] = "front"
    if free and "back" not in roles.values():
        is_table = any(names) or sheet.is_from_anki or len(names) > 3
        back = _fullest(free, body) if is_table else free[0]
        roles[back] = "back"
    if not (any(names) or sheet.is_from_anki) and len(names) == 3:
        roles.setdefault(2, "tags")
    return [roles.get(index, rest if own else "unused") for index, own in enumerate(cells)]


def _is_numbering(cells: list[list[str]], names: list[str]) -> bool:
    """As in "1,dog,perro". In "1,uno,numbers", the last cell is a tag, and so it repeats."""
    runs_on = all(cell.rstrip(".") == str(number) for number, cell in enumerate(cells[0], 1))
    if len(cells) == 3 and not any(names):
        return runs_on and 2 * len(set(cells[2])) > max(2, len(cells[2]))
    return runs_on


def _fullest(indexes: list[int], body: list[Row]) -> int:
    """Nearly every card has an answer, while a field such as a plural is often empty."""
    rows = [row.cells for row in body if not any(map(cloze.has_opening, row.cells))]
    filled = {index: sum(cells[index : index + 1] > [""] for cells in rows) for index in indexes}
    return next(index for index in indexes if filled[index] >= 0.9 * max(filled.values()))


def _chosen(suggested: list[str], choice: Choice) -> list[str]:
    roles = [*choice.columns, *suggested[len(choice.columns) :]][: len(suggested)]
    if choice.front and choice.front == choice.back:
        raise AppError("bad_column", _("Choose one column of questions and another of answers."))
    for side, number in (("front", choice.front), ("back", choice.back)):
        if number and (displaced := roles[number - 1]) != side:
            instead = displaced if displaced in ("front", "back") else "extra"
            roles = [instead if role == side else role for role in roles]
            roles[number - 1] = side
    return roles
