"""A text file as rows of cells: CSV, a Markdown table, or an export of Anki or Quizlet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.text import decode_csv
from apps.study.cards import cloze
from apps.study.cards.headings import role_named
from apps.study.cards.incoming import Problem

HEADER_WITHIN = 10
_SAMPLE = 200
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
_DIRECTIVE = re.compile(
    r"\n*(?:#(separator|html|tags|columns|deck|notetype|\w+ column):|(sep)=)(.*)\n"
)
_FENCED = re.compile(r"(\s*)```\w*(\n.*\n)```\s*", re.DOTALL)  # as copied from a chat
_TABLE_RULE = re.compile(r"\|?(?::?-{2,}:?\|)+:?-{2,}:?")  # under a Markdown table's header


class Row(NamedTuple):
    number: int
    cells: list[str]  # without the empty ones at its end
    has_separator: bool


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    separator: str
    directives: dict[str, str]  # Anki's `#name:value` lines

    @property
    def is_from_anki(self) -> bool:
        return bool(self.directives.keys() - {"separator"})


def read_sheet(data: bytes, max_rows: int) -> Sheet:
    text = decode_csv(data).replace("\r\n", "\n").replace("\r", "\n")
    directives, text = _directives("".join(m.groups()) if (m := _FENCED.fullmatch(text)) else text)
    # A spreadsheet may save a million empty rows after the last one.
    text = text[: text.find("\n", len(text.rstrip("\n\t ,;|"))) + 1 or None]
    separator = _separator(text, directives)
    return Sheet(_rows(text, separator, max_rows), separator, directives)


def find_header(rows: list[Row]) -> int | None:
    """The row that seems to name the columns. Few may stand above it: "word,answer" is a card."""
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        roles, below = _roles(row), rows[index + 1 : index + 2]
        named = [role for role in roles if role]
        above = sum(len(title.cells) >= max(2, len(roles)) for title in rows[:index])
        is_exact = not any(
            role and " " in cell for role, cell in zip(roles, row.cells, strict=False)
        )
        if {"front", "back"} <= set(named) and is_exact:
            return index if above < 3 else None
        # "first question,first answer" is a card if the next row reads alike.
        if above or not below or (not is_exact and _roles(below[0]) == roles):
            continue
        if roles == ["front"] and cloze.has_opening(below[0].cells[0]):
            return index
        if len(set(named)) > 1 or named.count("language") > 1:
            return index
        if named == ["back"] and is_exact and len(roles) > 2:
            return index
    return None


def _roles(row: Row) -> list[str | None]:
    return [role_named(cell) for cell in row.cells[:100]]


def _directives(text: str) -> tuple[dict[str, str], str]:
    """The settings that Anki or Excel put first. Their lines stay, empty, for the row numbers."""
    found, position, lines = {}, 0, 0
    while match := _DIRECTIVE.match(text, position):
        found[match[1] or "separator"] = match[3]
        position, lines = match.end(), lines + match[0].count("\n")
    return found, "\n" * lines + text[position:]


def _rows(text: str, separator: str, most: int) -> list[Row]:
    try:
        return list(islice(_filled(_parsed(io.StringIO(text), separator)), most))
    except csv.Error:
        return list(islice(_filled(_line_by_line(text, separator)), most))


def _parsed(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _line_by_line(text: str, separator: str) -> Iterator[list[str]]:
    """Quizlet quotes nothing, so there a quotation mark is part of the text."""
    for number, line in enumerate(text.split("\n"), 1):
        try:
            yield next(_parsed([line], separator), [])
        except csv.Error:
            if separator != "\t" and line.count('"') % 2:
                detail = _(
                    "A quotation mark is not closed or is out of place. Save the file as CSV again."
                )
                raise AppError("bad_csv", str(Problem(number, detail))) from None
            yield line.split(separator)


def _filled(records: Iterable[list[str]]) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        cells = [cell.strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not ("--" in cells[-1] and _TABLE_RULE.fullmatch("|".join(cells))):
            yield Row(number, cells, len(record) > 1)


def _separator(text: str, directives: dict[str, str]) -> str:
    """The one that yields a header, or else splits the most rows."""
    named = directives.get("separator", "")
    if len(named := _SEPARATORS.get(named.strip().lower(), named)) == 1 and named not in ' "':
        return named

    def merit(separator: str) -> tuple[int, bool, int, bool]:
        try:
            rows = _rows(text, separator, _SAMPLE)
        except AppError:
            rows = _rows(text.replace('"', ""), separator, HEADER_WITHIN)
        header = find_header(rows)
        names = [] if header is None else rows[header].cells[:100]
        split = [row for row in rows if len(row.cells) > 1 or cloze.has_opening(row.cells[0])]
        whole = [row for row in split if all(map(cloze.is_well_formed, row.cells))]
        # Nobody types a tab into a sentence, while the lines of one answer may all hold commas.
        is_tabbed = separator == "\t" and any(len(row.cells) > 1 for row in rows[:1])
        # In "to be,ser; estar", the one with a space after it is punctuation.
        is_tight = re.search(rf"{re.escape(separator)}[^ \d\n]", text)
        return sum(bool(role_named(name)) for name in names), is_tabbed, len(whole), bool(is_tight)

    return max(_SEPARATORS.values(), key=merit)
