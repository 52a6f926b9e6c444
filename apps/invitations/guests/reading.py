"""A guest list as households. What is doubtful in a row is named to the host, never guessed."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import IO, TypedDict

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.invitations.guests.columns import (
    Header,
    Rows,
    count_in,
    header_of,
    is_totals,
    may_be_phone,
    unread_counts,
)
from apps.invitations.guests.phones import international, lost_digits
from apps.invitations.guests.sheets import Table, tables_in
from apps.invitations.models import MOST_PASSES
from apps.invitations.numerals import fold

_LONGEST_NAME, _LONGEST_EMAIL = 150, 254
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f\u200b\u202a-\u202e\ufeff]")
_NOTHING = re.compile(r"[-–—?.]*|n/?[ad]|null|none|#n/a")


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


def read_guest_list(file: IO[bytes], region: str = "MX") -> GuestList:
    header, rows = _best_reading(file)
    found = GuestList(has_passes=header.has_passes)
    seen: set[tuple[object, ...]] = set()
    for number, cells in enumerate(rows[header.index + 1 :], header.index + 2):
        if cells and cells != rows[header.index]:
            _Row(header, cells, number, found).read(region, seen)
    if not found.households:
        raise AppError("no_households", _("This list has no guests. Add one row for each family."))
    for heading in [] if header.has_passes else unread_counts(rows, header):
        detail = _("If “%(heading)s” holds the passes, call it “Passes”. Until then, each has 1.")
        detail %= {"heading": heading[:60]}
        found.row_problems.append(
            Problem(row=header.index + 1, name="", field="passes", detail=detail)
        )
    return found


def _best_reading(file: IO[bytes]) -> tuple[Header, Rows]:
    """The sheet, or the separator, under which most columns are understood."""
    header, table = max(
        ((header_of(table.rows), table) for table in tables_in(file)),
        key=lambda reading: (reading[0].has_names, len(reading[0].columns)),
        default=(Header(), Table([])),
    )
    if table.has_open_quote:
        detail = _("Row %(row)d opens a quotation mark that never closes. Remove or close it.")
        raise AppError("unreadable_list", detail % {"row": len(table.rows) + 1})
    if any(table.rows) and not header.has_names:
        detail = _(
            "No column of names was found. Put a heading such as “Name”, “Nombre” or “Familia” "
            "above the guests' names."
        )
        raise AppError("no_name_column", detail)
    return header, table.rows


@dataclass
class _Row:
    header: Header
    cells: list[str]
    number: int
    found: GuestList
    name: str = ""

    def read(self, region: str, seen: set[tuple[object, ...]]) -> None:
        given = self._all("name")[:1] or self._all("family")[:1]
        self.name = _one_line(" ".join(given + self._all("surname")))
        if not self._is_a_guest():
            return
        if not any(map(str.isalnum, self.name)) or len(self.name) > _LONGEST_NAME:
            self._note("name", _("The name is missing or too long, so this row was left out."))
            return
        passes = self._passes()
        if passes is None:
            return
        entry = Entry(name=self.name, passes=passes, phone=self._phone(region), email=self._email())
        identity = (fold(self.name), entry["phone"], entry["email"])
        if identity in seen and (entry["phone"] or entry["email"]):
            self._note(
                "name", _("This household is already in the list, so this row was left out.")
            )
            return
        if identity in seen:
            self._note(
                "name", _("This name appears twice. Both were kept: check that they differ.")
            )
        seen.add(identity)
        self.found.households.append(entry)
        self.found.rows.append(self.number)

    def _is_a_guest(self) -> bool:
        """Not a row of totals, nor one with something only in columns that are not read."""
        if any(map(may_be_phone, self._all("phone"))) or "@" in "".join(self._all("email")):
            return True
        if any(map(is_totals, [self.name, self.cells[0]] if self.name else self.cells)):
            return False
        return any(map(self._all, self.header.columns))

    def _all(self, holding: str) -> list[str]:
        # An apostrophe is how an export keeps "=" and "+" from being run as a formula.
        cells = (re.sub(r"^'(?=[=+@-])", "", c) for c in self.header.cells(self.cells, holding))
        return [cell for cell in cells if not _NOTHING.fullmatch(cell.lower())]

    def _note(self, column: str, detail: str) -> None:
        name = self.name[:_LONGEST_NAME]
        self.found.row_problems.append(
            Problem(row=self.number, name=name, field=column, detail=detail)
        )

    def _passes(self) -> int | None:
        written = (self._all("passes") or self._all("total"))[:1]
        written = written or self._all("adults") + self._all("children")
        if not written and "companions" in self.header.columns:
            written = ["1", *self._all("companions")]
        if not self.found.has_passes:
            return 1
        counts = [count for cell in written if (count := count_in(cell)) is not None]
        if not written or len(counts) < len(written):
            self._note("passes", _("The passes are missing or not a whole number, so it has 1."))
            return 1
        if not 1 <= sum(counts) <= MOST_PASSES:
            detail = _("A household has from 1 to %(count)d passes, so this row was left out.")
            self._note("passes", detail % {"count": MOST_PASSES})
            return None
        return sum(counts)

    def _phone(self, region: str) -> str | None:
        written = self._all("phone")
        phone = next(filter(None, (international(cell[:60], region) for cell in written)), None)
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
        for email in self._all("email"):
            try:
                validate_email(email if len(email) <= _LONGEST_EMAIL else "")
            except ValidationError:
                detail = _("“%(value)s” is not a valid email address, so it has none.")
                self._note("email", detail % {"value": email[:60]})
            else:
                return email
        return None


def _one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub(" ", unicodedata.normalize("NFC", text)).split())
