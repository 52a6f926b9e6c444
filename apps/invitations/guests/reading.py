"""A guest list as households. What is doubtful in a row is named to the host, never guessed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.text import fold
from apps.invitations.guests.columns import (
    Header,
    Rows,
    below,
    header_of,
    side_by_side,
    unread_counts,
)
from apps.invitations.guests.labels import Role
from apps.invitations.guests.rows import MAX_NAME_LENGTH, Entry, ListRow, Problem, RowReader
from apps.invitations.guests.sheets import Table, check_rows, tables_in
from apps.invitations.models import MAX_PASSES

_EXAMPLES = 3
_SAMPLE_ROWS = 200  # enough to tell what a sheet holds; only those of guests are read on


@dataclass(frozen=True)
class Choices:
    """What the host has corrected in the preview. Rows go by their `key`."""

    header_row: int | None = None  # from 1; 0 if there is none
    columns: dict[int, str] = field(default_factory=dict)  # roles by column number, from 1
    group_by_family: bool | None = None
    fixes: dict[str, dict[str, Any]] = field(default_factory=dict)
    decisions: dict[str, str] = field(default_factory=dict)  # "update" or "add"


class Column(NamedTuple):
    number: int
    heading: str
    role: str
    examples: list[str]


@dataclass
class GuestList:
    header: Header
    columns: list[Column]
    is_grouped: bool = False
    rows: list[ListRow] = field(default_factory=list)  # with those that were left out
    guests: list[ListRow] = field(default_factory=list)  # one for each household
    notes: list[Problem] = field(default_factory=list)  # about the whole file

    @property
    def households(self) -> list[Entry]:
        return [row.entry for row in self.guests]

    @property
    def row_problems(self) -> list[Problem]:
        return self.notes + [problem for row in self.rows for problem in row.problems]

    def note(self, header: Header, column: str, detail: str) -> None:
        self.notes.append(
            Problem(row=header.index + 1, key="", name="", field=column, detail=detail)
        )

    def check(self) -> None:
        if self.columns and not self.header.has_names:
            detail = _(
                "No column of names was found. Choose it in the preview, "
                "or put a heading such as “Name” above it."
            )
            raise AppError("no_name_column", detail)
        if not self.guests:
            raise AppError(
                "no_households", _("This list has no guests. Add one row for each family.")
            )


def read_guest_list(
    file: IO[bytes], region: str = "MX", choices: Choices | None = None
) -> GuestList:
    """Call `check` before importing the result: a preview also shows a list with no guests."""
    choices = choices or Choices()
    readings = [(header_of(table.top(_SAMPLE_ROWS)), table) for table in tables_in(file)]
    guessed, table = _best_of(readings)
    index = guessed.index if choices.header_row is None else choices.header_row - 1
    blocks = [(rows, index) for rows in side_by_side(table.rows, guessed)]
    first = _with_roles(header_of(blocks[0][0], index), choices.columns)
    found = GuestList(first, _columns(blocks[0][0], first))
    sheets = [table.sheet] * len(blocks)
    used = [table]
    for its, other in readings if table.sheet else []:
        if other is table or not its.has_names:
            continue
        if its.found == guessed.found:
            used.append(other)
            check_rows(sum(bool(row) for each in used for row in each.rows), len(used))
            detail = _("The sheet “%(sheet)s” has the same columns, so it was read too.")
            blocks += [(rows, its.index) for rows in side_by_side(other.rows, its)]
            sheets += [other.sheet] * (len(blocks) - len(sheets))
        else:
            detail = _("The sheet “%(sheet)s” has other columns, so it was left out.")
        found.note(its, "sheet", detail % {"sheet": other.sheet[:60]})
    if not first.has_names:
        return found
    can_group = Role.FAMILY in first.found
    is_one_person_a_row = {Role.NAME, Role.FAMILY} <= first.found and not first.has_passes
    wanted = is_one_person_a_row if choices.group_by_family is None else choices.group_by_family
    found.is_grouped = can_group and wanted
    reader = RowReader(region, choices.fixes)
    for number, ((rows, at), sheet) in enumerate(zip(blocks, sheets, strict=True), 1):
        header = first if number == 1 else _like(header_of(rows, at), first, choices)
        found.rows += reader.read(header, rows, sheet, "" if number == 1 else f"{number}:")
    kept = [row for row in found.rows if row.is_guest]
    found.guests = list(_by_family(kept)) if found.is_grouped else _told_apart(kept)
    _note_guesses(found, blocks[0][0], choices)
    return found


def _best_of(readings: list[tuple[Header, Table]]) -> tuple[Header, Table]:
    """The sheet, or the separator, that is most like a guest list. Suppliers have no passes."""

    def likeness(reading: tuple[Header, Table]) -> tuple[bool, bool, int, int]:
        header, table = reading
        split = 0 if header.has_names else sum(len(row) > 1 for row in table.top(_SAMPLE_ROWS))
        return header.has_names, bool(table.sheet) and header.has_passes, split, len(header.found)

    header, table = max(readings, key=likeness, default=(Header(), Table([])))
    if table.has_open_quote:
        detail = _("Row %(row)d opens a quotation mark that never closes. Remove or close it.")
        raise AppError("unreadable_list", detail % {"row": len(table.rows) + 1})
    return header, table


def _with_roles(header: Header, columns: dict[int, str]) -> Header:
    return replace(header, roles=header.roles | {n - 1: Role(role) for n, role in columns.items()})


def _like(header: Header, first: Header, choices: Choices) -> Header:
    """In a further list, the host's choices apply to the columns with the same headings."""
    chosen = {
        first.headings[n - 1]: r for n, r in choices.columns.items() if first.headings[n - 1 :]
    }
    headings = enumerate(header.headings, 1)
    return _with_roles(header, {n: chosen[text] for n, text in headings if text and text in chosen})


def _columns(rows: Rows, header: Header) -> list[Column]:
    columns = []
    for at in range(max(map(len, rows), default=0)):
        heading = "".join(header.headings[at : at + 1])[:80]
        examples = [cell[:40] for cell in below(rows, header.index, at)[:_EXAMPLES]]
        if heading or examples:
            columns.append(
                Column(at + 1, heading, header.roles.get(at, Role.IGNORED).value, examples)
            )
    return columns


def _by_family(rows: list[ListRow]) -> Iterator[ListRow]:
    """One household for each family, with the first phone, email and table among its people."""
    families: dict[object, list[ListRow]] = {}
    for row in rows:
        families.setdefault(fold(row.family) or (row.key,), []).append(row)
    for people in families.values():
        first, passes = people[0], sum(row.entry["passes"] for row in people)
        if passes > MAX_PASSES:
            detail = _("This family has more than %(count)d people, so they were not grouped.")
            first.note("passes", detail % {"count": MAX_PASSES})
            yield from people
            continue
        entry = Entry(
            name=first.family or first.entry["name"],
            passes=passes,
            phone=next(filter(None, (row.entry["phone"] for row in people)), None),
            email=next(filter(None, (row.entry["email"] for row in people)), None),
        )
        table = next(filter(None, (row.table for row in people)), "")
        members = [row.entry["name"] for row in people] if first.family else []
        is_counted = all(row.has_passes or not row.problems for row in people)
        yield replace(first, entry=entry, table=table, members=members, has_passes=is_counted)


def _told_apart(rows: list[ListRow]) -> list[ListRow]:
    """Two guests called Juan are "Juan (Pérez)" and "Juan (Soto)"."""
    counts = Counter(fold(row.entry["name"]) for row in rows)
    for row in rows:
        name = row.entry["name"]
        if counts[fold(name)] > 1 and row.family not in ("", name):
            row.entry["name"] = f"{name} ({row.family})"[:MAX_NAME_LENGTH]
    return rows


def _note_guesses(found: GuestList, rows: Rows, choices: Choices) -> None:
    header = found.header
    if found.is_grouped and choices.group_by_family is None:
        found.note(
            header, "family", _("Each row was read as one person, and they were grouped by family.")
        )
    for heading in [] if header.has_passes else unread_counts(rows, header):
        detail = _(
            "If “%(heading)s” holds the passes, choose that for its column. "
            "Until then, each row has 1."
        )
        found.note(header, "passes", detail % {"heading": heading[:60]})
