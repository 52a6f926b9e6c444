"""Finding a guest list's header row, and guessing what each of its columns holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, zip_longest

from apps.invitations.guests.cells import companions_in, count_in, may_be_phone
from apps.invitations.guests.labels import Role, roles_of, says_name, words_of

Rows = list[list[str]]

_LOOK_AHEAD = 30
_NUMBERED = re.compile(r".*#|n(?:o|r|um)\b.*[^s]")  # "Guest #", "No. de pase"
_NAMES = {Role.NAME, Role.FAMILY, Role.SURNAME}
_COUNTS = {Role.PASSES, Role.ADULTS, Role.CHILDREN, Role.COMPANIONS}


@dataclass(frozen=True)
class Header:
    index: int = -1  # of its row; -1 if the list has none
    headings: list[str] = field(default_factory=list)
    roles: dict[int, Role] = field(default_factory=dict)  # by position

    @cached_property
    def found(self) -> set[Role]:
        return set(self.roles.values()) - {Role.IGNORED}

    @property
    def has_names(self) -> bool:
        return bool(self.found & _NAMES)

    @property
    def has_passes(self) -> bool:
        return bool(self.found & _COUNTS)

    def cells(self, row: list[str]) -> dict[Role, list[str]]:
        """The filled cells, by role. Phones may stand among emails, and the other way round."""
        found: dict[Role, list[str]] = {}
        for at, role in self.roles.items():
            if at < len(row) and row[at]:
                found.setdefault(role, []).append(row[at])
        phones, emails = found.get(Role.PHONE, []), found.get(Role.EMAIL, [])
        found[Role.PHONE] = [c for c in phones if "@" not in c] + list(filter(may_be_phone, emails))
        found[Role.EMAIL] = [c for c in emails if not may_be_phone(c)] + [
            c for c in phones if "@" in c
        ]
        return found


def header_of(rows: Rows, index: int | None = None) -> Header:
    """Unless it is given, the row near the top that names the most columns."""
    if index is None:
        filled = [at for at, row in enumerate(rows) if row][:_LOOK_AHEAD]
        best = max((_by_headings(rows, at) for at in filled), key=_strength, default=Header())
        index = best.index if best.roles else -1
    header = _by_headings(rows, index)
    return Header(index, header.headings, header.roles | _by_content(rows, header))


def unread_counts(rows: Rows, header: Header) -> list[str]:
    """Headings that are not understood, over what could be numbers of passes."""
    return [
        heading
        for at, heading in enumerate(header.headings)
        if at not in header.roles and words_of(heading)
        if _holds_counts(cells := below(rows, header.index, at)) and not _numbers_the_rows(cells)
    ]


def side_by_side(rows: Rows, header: Header) -> list[Rows]:
    """Lists that share their rows, as the bride's and the groom's may, each on its own."""
    first = min((at for at, role in header.roles.items() if role in _NAMES), default=None)
    if first is None:
        return [rows]
    starts = [at for at, text in enumerate(header.headings) if text == header.headings[first]]
    if len(starts) < 2:
        return [rows]
    lead = min(starts[0] - min(header.roles), starts[1] - starts[0] - 1)
    edges = [0, *(at - lead for at in starts[1:]), None]
    return [[row[a:b] if any(row[a:b]) else [] for row in rows] for a, b in pairwise(edges)]


def below(rows: Rows, index: int, position: int) -> list[str]:
    """A column's first cells that are not empty."""
    cells = (
        row[position] for row in rows[index + 1 : index + 1 + 2 * _LOOK_AHEAD] if row[position:]
    )
    return list(filter(None, cells))


def _strength(header: Header) -> tuple[int, bool, int]:
    """In a tie, "Nombre" beats "Invitados" above it, and that beats "Invitados de la boda"."""
    named = [header.headings[at] for at in header.roles]
    return len(header.found), any(map(says_name, named)), -len(" ".join(named).split())


def _headings(rows: Rows, index: int) -> list[str]:
    """Under a heading that spans two rows, the lower cell is empty."""
    if not 0 <= index < len(rows):
        return []
    roles = [roles_of(cell) for cell in rows[index] if cell]
    if not index or len(roles) < 2 or not all(each and each[0][0] not in _NAMES for each in roles):
        return rows[index]
    return [
        cell or upper for cell, upper in zip_longest(rows[index], rows[index - 1], fillvalue="")
    ]


def _by_headings(rows: Rows, index: int) -> Header:
    headings = _headings(rows, index)
    guesses = []
    for at, heading in enumerate(headings):
        for role, rank in roles_of(heading):
            if _fits(role, heading, below(rows, index, at)):
                # A plain heading outranks a longer one, and a mobile phone a landline.
                is_mobile = role == Role.PHONE and not words_of(heading).startswith(
                    ("tel", "phone")
                )
                guesses.append((not is_mobile, len(heading.split()), rank, at, role))
                break
    roles: dict[int, Role] = {}
    for *_order, at, role in sorted(guesses):
        if (
            role not in (Role.NAME, Role.FAMILY, Role.PASSES, Role.TABLE)
            or role not in roles.values()
        ):
            roles[at] = role
    _settle_names(headings, roles)
    # A first guest must not pass for the header of a list without one.
    has_data = any("@" in cell or cell.replace(" ", "").isdecimal() for cell in headings)
    return Header(index, headings, {} if has_data and len(roles) < 2 else roles)


def _settle_names(headings: list[str], roles: dict[int, Role]) -> None:
    words = [words_of(heading) for heading in headings]
    if {"vorname", "name"} <= set(words) and Role.SURNAME not in roles.values():
        roles |= {words.index("vorname"): Role.NAME, words.index("name"): Role.SURNAME}
    for at, role in list(roles.items()):
        # Beside "Familia", "Invitado de" only says whose guests they are.
        is_vague = role == Role.NAME and " " in words[at] and not says_name(headings[at])
        if is_vague and Role.FAMILY in roles.values():
            del roles[at]
    for at in sorted(at for at, role in roles.items() if role == Role.SURNAME):
        roles[at] = roles.pop(at)  # joined from left to right


def _by_content(rows: Rows, header: Header) -> dict[int, Role]:
    """Phones and emails show what they are, whatever stands above them."""
    tests: dict[Role, Callable[[str], bool]] = {
        Role.PHONE: may_be_phone,
        Role.EMAIL: lambda cell: "@" in cell,
    }
    width = max(map(len, rows), default=0)
    found = {}
    for role in tests.keys() - header.found:
        for at in range(width):
            if at not in header.roles and _mostly(tests[role], below(rows, header.index, at)):
                found[at] = role
                break
    return found


def _fits(role: Role, heading: str, cells: list[str]) -> bool:
    if role in _NAMES:
        return not _holds_counts(cells)
    if role == Role.COMPANIONS:
        return not cells or any(companions_in(cell) is not None for cell in cells)
    if role == Role.PASSES:
        if _NUMBERED.fullmatch(heading.lower()) and _numbers_the_rows(cells):
            return False
        return _holds_counts(cells) or not any(role in _NAMES for role, _ in roles_of(heading))
    if role in (Role.PHONE, Role.EMAIL):  # not "WhatsApp enviado" over yes and no
        return " " not in heading or not cells or any("@" in c or may_be_phone(c) for c in cells)
    return True


def _numbers_the_rows(cells: list[str]) -> bool:
    counts = list(filter(None, map(count_in, cells)))
    return counts == list(range(1, len(counts) + 1))


def _holds_counts(cells: list[str]) -> bool:
    return _mostly(lambda cell: count_in(cell) is not None, cells)


def _mostly(fits: Callable[[str], bool], cells: list[str]) -> bool:
    return 2 * sum(map(fits, cells)) > len(cells)
