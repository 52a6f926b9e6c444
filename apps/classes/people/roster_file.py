"""Reading names from a class list. Headings only suggest columns: the teacher confirms each row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.text import fold
from apps.invitations.guests.sheets import Table, tables_in

MAX_ROWS = 200
_HEADER_WITHIN = 15  # rows that are not empty
_MAX_FILLED = 2 * MAX_ROWS + _HEADER_WITHIN  # a header may be repeated on each printed page
_HEADINGS = {
    "name": "name fullname displayname pupil student pupilname studentname nombre nombrecompleto "
    "nombreyapellidos apellidosynombre alumno alumna alumnoa estudiante schuler schulerin",
    "first": "first firstname givenname forename vorname",
    "last": "last lastname surname familyname apellido apellidos primerapellido apellido1 "
    "nachname familienname",
    "second_last": "segundoapellido apellido2",
    "username": "username user login usuario nombredeusuario benutzername",
}
_KINDS = {word: kind for kind, words in _HEADINGS.items() for word in words.split()}


@dataclass(frozen=True)
class Entry:
    line: int
    name: str
    username: str = ""


def read_roster(file: IO[bytes]) -> list[Entry]:
    tables = [table for table in tables_in(file) if any(table.top(1))]
    if not tables:
        raise _no_names()
    # Of a workbook's sheets or a text's possible separators, the one with the clearest header.
    table = max(tables, key=lambda each: (len(_header(each)[1]), not each.has_open_quote))
    if table.has_open_quote:
        detail = _("A quotation mark in this list is never closed. Remove it and try again.")
        raise AppError("open_quote", detail)
    start, columns = _header(table)
    if not columns and not table.sheet:
        table = max(tables, key=lambda each: sum(len(row) > 1 for row in each.top(MAX_ROWS)))
    check_length(sum(map(bool, table.top(_MAX_FILLED + 1))), _MAX_FILLED)
    entries = list(_under_header(table, start, columns) if columns else _without_header(table))
    if not entries:
        raise _no_names()
    check_length(len(entries))
    return entries


def check_length(rows: int, most: int = MAX_ROWS) -> None:
    if rows > most:
        detail = _("A roster has at most %(most)s rows. Split it, and add one part at a time.")
        raise AppError("too_many_rows", detail % {"most": MAX_ROWS})


def _header(table: Table) -> tuple[int, dict[str, int]]:
    """The number of the header's line, and its columns by what they hold."""
    filled = [(line, row) for line, row in enumerate(table.top(_HEADER_WITHIN), 1) if row]
    found = [(line, _columns(row)) for line, row in filled]
    return max(found, key=lambda each: len(each[1]), default=(0, {}))


def _columns(row: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for position, cell in enumerate(row):
        if kind := _KINDS.get(re.sub(r"[\W_]", "", fold(cell))):
            columns.setdefault(kind, position)
    # Beside "Vorname", "Name" is the surname; beside "Apellidos", "Nombre" is the first name.
    if "name" in columns and ("first" in columns) != ("last" in columns):
        columns["last" if "first" in columns else "first"] = columns.pop("name")
    return columns


def _under_header(table: Table, start: int, columns: dict[str, int]) -> Iterator[Entry]:
    header = table.rows[start - 1]
    for line, row in enumerate(table.rows[start:], start + 1):
        if not any(map(str.isalnum, "".join(row))) or row == header:
            continue
        if len(header) == 1:  # an unquoted "López, Ana" was split at its comma
            row = [", ".join(filter(None, row))]
        cells = {kind: row[at] for kind, at in columns.items() if at < len(row)}
        parts = " ".join(cells.get(kind, "") for kind in ("first", "last", "second_last"))
        username = cells.get("username", "")
        name = " ".join(parts.split()) or _tidy(cells.get("name", "")) or username
        yield Entry(line, name, username)


def _without_header(table: Table) -> Iterator[Entry]:
    """Numbers and addresses are left out. One or two columns of words are a name."""
    for line, row in enumerate(table.rows, 1):
        words = [cell for cell in row if re.search(r"[^\W\d]", cell) and "@" not in cell]
        if len(words) > 2:
            detail = _(
                "Row %(line)s has several columns, and none is headed as the name. Add a first "
                "row with the heading “Name”, or “First name” and “Last name”."
            )
            raise AppError("no_name_column", detail % {"line": line})
        if row:
            is_surname_first = table.is_typed and len(row) == 2
            yield Entry(line, _tidy((", " if is_surname_first else " ").join(words or row)))


def _tidy(name: str) -> str:
    """On one line, and "López, Ana" as "Ana López"."""
    last, _comma, first = name.partition(",")
    return " ".join(f"{first} {last}".split())


def _no_names() -> AppError:
    return AppError("no_names", _("This list has no names. Write one pupil on each row."))
