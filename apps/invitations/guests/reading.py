"""A guest list as households. What is doubtful in a row is named to the host, never guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, TypedDict

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.text import fold_in_place
from apps.invitations.guests.cells import companions_in, count_in, email_in, may_be_phone, phones_in
from apps.invitations.guests.columns import Header, Rows, header_of, side_by_side, unread_counts
from apps.invitations.guests.labels import is_caption, is_tally, is_totals, may_be_totals
from apps.invitations.guests.phones import international, lost_digits
from apps.invitations.guests.sheets import Table, tables_in
from apps.invitations.models import MAX_PASSES

_MAX_NAME_LENGTH, _MAX_EMAIL_LENGTH = 150, 254
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f\u200b\u202a-\u202e\ufeff]")
_NOTHING = re.compile(r"[-–—?.]*|n/?[ad]|null|none|#n/a|no tiene|sin (tel\w*|cel\w*|correo)|keine?")


class Entry(TypedDict):
    name: str
    passes: int
    phone: str | None
    email: str | None


class Problem(TypedDict):
    row: int
    name: str
    field: str
    detail: str


@dataclass
class GuestList:
    households: list[Entry] = field(default_factory=list)
    row_problems: list[Problem] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # where each household stands in the file
    has_passes: bool = True
    summed: int = 0  # how many households stand above the latest row of totals

    def note(self, row: int, name: str, column: str, detail: str) -> None:
        self.row_problems.append(Problem(row=row, name=name, field=column, detail=detail))


def read_guest_list(file: IO[bytes], region: str = "MX") -> GuestList:
    readings = [(header_of(table.rows), table) for table in tables_in(file)]
    header, table = _best_of(readings)
    found = GuestList(has_passes=header.has_passes)
    seen: dict[tuple[object, ...], str] = {}
    for its, other in readings if table.sheet else [(header, table)]:
        if its.has_names and its.columns.keys() == header.columns.keys():
            if other is not table:
                detail = _("The sheet “%(sheet)s” has the same columns, so it was read too.")
                found.note(its.index + 1, "", "sheet", detail % {"sheet": other.sheet[:60]})
            for rows in side_by_side(other.rows):
                for row in _rows_below(header_of(rows), rows, found, other.sheet):
                    row.read(region, seen)
        elif its.has_names:
            detail = _("The sheet “%(sheet)s” has other columns, so it was left out.")
            found.note(its.index + 1, "", "sheet", detail % {"sheet": other.sheet[:60]})
    if not found.households:
        raise AppError("no_households", _("This list has no guests. Add one row for each family."))
    for heading in [] if header.has_passes else unread_counts(table.rows, header):
        detail = _("If “%(heading)s” holds the passes, call it “Passes”. Until then, each has 1.")
        found.note(header.index + 1, "", "passes", detail % {"heading": heading[:60]})
    return found


def _rows_below(header: Header, rows: Rows, found: GuestList, sheet: str) -> Iterator["_Row"]:
    for number, cells in enumerate(rows[header.index + 1 :], header.index + 2):
        if cells and cells != rows[header.index]:
            yield _Row(header, cells, number, found, sheet)


def _best_of(readings: list[tuple[Header, Table]]) -> tuple[Header, Table]:
    """The sheet, or the separator, that is most like a guest list. Suppliers have no passes."""

    def likeness(reading: tuple[Header, Table]) -> tuple[bool, bool, int]:
        header, table = reading
        return header.has_names, bool(table.sheet) and header.has_passes, len(header.columns)

    header, table = max(readings, key=likeness, default=(Header(), Table([])))
    if table.has_open_quote:
        detail = _("Row %(row)d opens a quotation mark that never closes. Remove or close it.")
        raise AppError("unreadable_list", detail % {"row": len(table.rows) + 1})
    if any(table.rows) and not header.has_names:
        detail = _(
            "No column of names was found. Put a heading such as “Name”, “Nombre” or “Familia” "
            "above the guests' names."
        )
        raise AppError("no_name_column", detail)
    return header, table


@dataclass
class _Row:
    header: Header
    cells: list[str]
    number: int
    found: GuestList
    sheet: str
    name: str = ""

    def read(self, region: str, seen: dict[tuple[object, ...], str]) -> None:
        given = (self._all("name") or self._all("family") or self._all("contact"))[:1]
        self.name = _one_line(" ".join(given + self._all("surname")))
        if not self._is_a_guest():
            return
        if not any(map(str.isalnum, self.name)) or len(self.name) > _MAX_NAME_LENGTH:
            self._note("name", _("The name is missing or too long, so this row was left out."))
            return
        if self.found.has_passes and sum(map(bool, self.cells)) == 1 and is_caption(self.name):
            self._note("name", _("This looks like a heading or a note, so it was left out."))
            return
        passes = self._passes()
        if passes is None:
            return
        entry = Entry(name=self.name, passes=passes, phone=self._phone(region), email=self._email())
        identity = (fold_in_place(self.name), entry["phone"], entry["email"])
        if identity in seen and (entry["phone"] or entry["email"] or seen[identity] != self.sheet):
            self._note(
                "name", _("This household is already in the list, so this row was left out.")
            )
            return
        if identity in seen:
            self._note(
                "name", _("This name appears twice. Both were kept: check that they differ.")
            )
        seen[identity] = self.sheet
        self.found.households.append(entry)
        self.found.rows.append(self.number)

    def _is_a_guest(self) -> bool:
        """Not a row of totals, nor one with something only in columns that are not read."""
        if any(map(may_be_phone, self._all("phone"))) or "@" in "".join(self._all("email")):
            return True
        labels = [self.name, self.cells[0]] if self.name else self.cells
        if any(map(is_totals, labels)) or is_tally(self.name) or self._sums_the_rest():
            self.found.summed = len(self.found.households)
            return False
        return any(map(self._all, self.header.columns))

    def _sums_the_rest(self) -> bool:
        """All of them or the last group, with no name or with one such as "Total boda"."""
        if self.name and not may_be_totals(self.name):
            return False
        above = [household["passes"] for household in self.found.households]
        sums = [sum(group) for group in (above, above[self.found.summed :]) if len(group) > 1]
        return sum(filter(None, self._counts())) in sums

    def _all(self, holding: str) -> list[str]:
        # An apostrophe is how an export keeps "=" and "+" from being run as a formula.
        cells = (re.sub(r"^'(?=[=+@-])", "", c) for c in self.header.cells(self.cells, holding))
        return [cell for cell in cells if not _NOTHING.fullmatch(cell.lower())]

    def _note(self, column: str, detail: str) -> None:
        self.found.note(self.number, self.name[:_MAX_NAME_LENGTH], column, detail)

    def _counts(self) -> list[int | None]:
        if whole := self._all("passes") or self._all("total"):
            return [count_in(whole[0])]
        columns = self.header.columns
        counts = [count_in(cell) for cell in self._all("adults") + self._all("children")]
        if "adults" in columns and counts:
            return counts
        if "companions" in columns or ("children" in columns and "adults" not in columns):
            counts += map(companions_in, self._all("companions"))
            is_only_count = not columns.keys() & {"passes", "total"}
            return [1, *counts] if counts or is_only_count else []
        return []

    def _passes(self) -> int | None:
        if not self.found.has_passes:
            return 1
        written = self._counts()
        counts = [count for count in written if count is not None]
        if not written or len(counts) < len(written):
            self._note("passes", _("The passes are missing or not a whole number, so it has 1."))
            return 1
        if not 1 <= sum(counts) <= MAX_PASSES:
            detail = _("A household has from 1 to %(count)d passes, so this row was left out.")
            self._note("passes", detail % {"count": MAX_PASSES})
            return None
        return sum(counts)

    def _phone(self, region: str) -> str | None:
        written = self._all("phone")
        numbers = [number for cell in written for number in phones_in(cell)]
        numbers += [area[:6] + number for area in self._all("area") for number in numbers]
        phone = next(filter(None, (international(number, region) for number in numbers)), None)
        if written and not phone:
            detail = _("“%(value)s” is not a valid phone number, so it has none. Add it by hand.")
            if lost_digits(written[0]):
                detail = _(
                    "The spreadsheet shortened the phone to “%(value)s” and its digits are lost, "
                    "so it has none. Add it by hand."
                )
            self._note("phone", detail % {"value": written[0][:60]})
        return phone

    def _email(self) -> str | None:
        for cell in self._all("email"):
            email = email_in(cell) if len(cell) <= _MAX_EMAIL_LENGTH else ""
            try:
                validate_email(email)
            except ValidationError:
                detail = _("“%(value)s” is not a valid email address, so it has none.")
                self._note("email", detail % {"value": cell[:60]})
            else:
                return email
        return None


def _one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub(" ", text).split())
