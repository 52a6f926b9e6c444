"""Reading the rows of a guest list one by one, with the host's corrections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from apps.core.text import fold
from apps.invitations.guests.cells import companions_in, count_in, email_in, may_be_phone, phones_in
from apps.invitations.guests.columns import Header, Rows
from apps.invitations.guests.labels import Role, is_caption, is_totals, may_be_totals
from apps.invitations.guests.phones import international, lost_digits
from apps.invitations.models import MAX_PASSES

FIXABLE = ("name", "passes", "phone", "email")
MAX_NAME_LENGTH, _MAX_EMAIL_LENGTH, _MAX_TABLE_LENGTH = 150, 254, 20
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f\u200b\u202a-\u202e\ufeff]")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # how an export keeps a cell from being run
_NOTHING = re.compile(r"[-–—?.]*|n/?[ad]|null|none|#n/a|no tiene|sin (tel\w*|cel\w*|correo)|keine?")


class Entry(TypedDict):
    name: str
    passes: int
    phone: str | None
    email: str | None


class Problem(TypedDict):
    row: int
    key: str
    name: str
    field: str
    detail: str


@dataclass
class ListRow:
    key: str  # its number; in a further list of the file, "2:14"
    number: int
    family: str
    table: str
    original: dict[str, Any]  # FIXABLE as the file has them, and whether to `include` the row
    fix: dict[str, Any]
    entry: Entry
    is_guest: bool = False
    has_passes: bool = False  # if not, its 1 pass is only a default
    members: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def values(self) -> dict[str, Any]:
        return self.original | self.fix

    def note(self, column: str, detail: str) -> None:
        name = self.entry["name"][:MAX_NAME_LENGTH]
        self.problems.append(
            Problem(row=self.number, key=self.key, name=name, field=column, detail=detail)
        )


class RowReader:
    def __init__(self, region: str, fixes: dict[str, dict[str, Any]]) -> None:
        self._region, self._fixes = region, fixes
        self._seen: dict[tuple[object, ...], str] = {}  # the sheet where each guest was first
        self._total = self._subtotal = 0  # of the passes so far, and since the last row of totals

    def read(self, header: Header, rows: Rows, sheet: str, prefix: str) -> Iterator[ListRow]:
        for number, texts in enumerate(rows[header.index + 1 :], header.index + 2):
            cells = _Cells(header, texts)
            is_read = any(map(cells.of, header.found)) and texts != header.headings
            if is_read:
                yield self._row(cells, number, f"{prefix}{number}", sheet)

    def _row(self, cells: "_Cells", number: int, key: str, sheet: str) -> ListRow:
        fix, original = self._fixes.get(key, {}), cells.as_written()
        name = _one_line(fix.get("name", original["name"]))
        family = _one_line("".join(cells.of(Role.FAMILY)[:1]))[:MAX_NAME_LENGTH]
        table = _one_line("".join(cells.of(Role.TABLE)[:1]))[:_MAX_TABLE_LENGTH]
        entry = Entry(name=name, passes=1, phone=None, email=None)
        row = ListRow(key, number, family, table, original, fix, entry)
        original["include"] = self._is_a_guest(row, cells)
        if "include" in fix:
            row.problems.clear()
        if not row.values["include"]:
            return row
        if not any(map(str.isalnum, name)) or len(name) > MAX_NAME_LENGTH:
            row.note("name", _("The name is missing or too long, so this row was left out."))
        elif _read_passes(row, cells):
            entry["phone"], entry["email"] = self._phone(row, cells), _email(row, cells)
            row.is_guest = self._is_new(row, sheet)
        if row.is_guest:
            self._total += entry["passes"]
            self._subtotal += entry["passes"]
        return row

    def _is_a_guest(self, row: ListRow, cells: "_Cells") -> bool:
        """As opposed to a row of totals or a caption. The preview lists those, to put back."""
        name = row.original["name"]
        labels = [name, cells.texts[0]] if name else cells.texts
        adds_up = self._total and sum(filter(None, cells.counts)) in (self._total, self._subtotal)
        is_sum = adds_up and any(map(is_totals, labels))  # of every column, the phones too
        has_phone = not is_sum and any(map(may_be_phone, cells.of(Role.PHONE)))
        if has_phone or "@" in "".join(cells.of(Role.EMAIL)):
            return True
        may_be = self._total and any(map(may_be_totals, labels))
        if any(map(is_totals, labels)) or (adds_up and (may_be or not name)):
            self._subtotal = 0
            return False
        is_alone = cells.header.has_passes and sum(map(bool, cells.texts)) == 1
        if may_be or (is_alone and is_caption(name)):
            row.note("name", _("This looks like a heading, a note or a total, so it was left out."))
            return False
        return True

    def _is_new(self, row: ListRow, sheet: str) -> bool:
        entry = row.entry
        identity = (fold(entry["name"]), fold(row.family), entry["phone"], entry["email"])
        if identity in self._seen:
            if entry["phone"] or entry["email"] or self._seen[identity] != sheet:
                row.original["include"] = False
                if not row.fix.get("include"):
                    row.note(
                        "name",
                        _("This household is already in the list, so this row was left out."),
                    )
                    return False
            else:
                row.note(
                    "name", _("This name appears twice. Both were kept: check that they differ.")
                )
        self._seen[identity] = sheet
        return True

    def _phone(self, row: ListRow, cells: "_Cells") -> str | None:
        written = _corrected(row, "phone", cells.of(Role.PHONE))
        numbers = [number for cell in written for number in phones_in(cell)]
        numbers += [area[:6] + number for area in cells.of(Role.AREA) for number in numbers]
        phone = next(
            filter(None, (international(number, self._region) for number in numbers)), None
        )
        if written and not phone:
            detail = _("“%(value)s” is not a valid phone number, so it has none. Add it by hand.")
            if lost_digits(written[0]):
                detail = _(
                    "The spreadsheet shortened the phone to “%(value)s” and its digits are lost, "
                    "so it has none. Add it by hand."
                )
            row.note("phone", detail % {"value": written[0][:60]})
        return phone


class _Cells:
    def __init__(self, header: Header, texts: list[str]) -> None:
        self.header, self.texts = header, texts
        self._by_role = {role: _meant(cells) for role, cells in header.cells(texts).items()}

    def of(self, role: Role) -> list[str]:
        return self._by_role.get(role, [])

    def as_written(self) -> dict[str, Any]:
        name = (self.of(Role.NAME) or self.of(Role.FAMILY))[:1] + self.of(Role.SURNAME)
        counts = self.counts
        passes = (
            "".join(self.of(Role.PASSES)[:1])
            if None in counts or not counts
            else str(sum(filter(None, counts)))
        )
        phone, email = ("".join(self.of(role)[:1]) for role in (Role.PHONE, Role.EMAIL))
        written = zip(FIXABLE, (" ".join(name), passes, phone, email), strict=True)
        return {key: _one_line(text)[:300] for key, text in written}

    @cached_property
    def counts(self) -> list[int | None]:
        if whole := self.of(Role.PASSES):
            return [count_in(whole[0])]
        roles = self.header.found
        counts = [count_in(cell) for cell in self.of(Role.ADULTS) + self.of(Role.CHILDREN)]
        if Role.ADULTS in roles and counts:
            return counts
        if Role.COMPANIONS in roles or (Role.CHILDREN in roles and Role.ADULTS not in roles):
            counts += map(companions_in, self.of(Role.COMPANIONS))
            return [1, *counts] if counts or Role.PASSES not in roles else []
        return []


def _meant(cells: list[str]) -> list[str]:
    unescaped = [_FORMULA_GUARD.sub("", cell) for cell in cells]
    return [cell for cell in unescaped if not _NOTHING.fullmatch(cell.lower())]


def _corrected(row: ListRow, name: str, cells: list[str]) -> list[str]:
    return list(filter(None, [row.fix[name].strip()])) if name in row.fix else cells


def _read_passes(row: ListRow, cells: _Cells) -> bool:
    if not cells.header.has_passes and "passes" not in row.fix:
        return True
    written = [count_in(row.fix["passes"].strip())] if "passes" in row.fix else cells.counts
    if not written or None in written:
        row.note("passes", _("The passes are missing or not a whole number, so it has 1."))
        return True
    if not 1 <= (passes := sum(filter(None, written))) <= MAX_PASSES:
        detail = _("A household has from 1 to %(count)d passes, so this row was left out.")
        row.note("passes", detail % {"count": MAX_PASSES})
        return False
    row.entry["passes"], row.has_passes = passes, True
    return True


def _email(row: ListRow, cells: _Cells) -> str | None:
    for cell in _corrected(row, "email", cells.of(Role.EMAIL)):
        email = email_in(cell) if len(cell) <= _MAX_EMAIL_LENGTH else ""
        try:
            validate_email(email)
        except ValidationError:
            detail = _("“%(value)s” is not a valid email address, so it has none.")
            row.note("email", detail % {"value": cell[:60]})
        else:
            return email
    return None


def _one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub(" ", text).split())
