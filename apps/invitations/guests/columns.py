"""Finding a guest list's header row, and what each of its columns holds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from apps.invitations.guests import labels
from apps.invitations.guests.cells import count_in, may_be_phone
from apps.invitations.guests.labels import meaning_of, words_of

Rows = list[list[str]]

_LOOK_AHEAD = 30
_FIRST_AND_LAST = ("vorname", "name"), ("first name", "family name"), ("given name", "family name")
_PEOPLE = ("name", "family", "guest", "stand-in")
_COUNTS = {"passes", "total", "adults", "children", "companions"}


@dataclass(frozen=True)
class Header:
    index: int = 0
    columns: dict[str, list[int]] = field(default_factory=dict)

    @property
    def has_names(self) -> bool:
        return bool(self.columns.keys() & {"name", "family", "contact", "surname"})

    @property
    def has_passes(self) -> bool:
        return bool(self.columns.keys() & _COUNTS)

    def cells(self, row: list[str], holding: str) -> list[str]:
        found = [row[i] for i in self.columns.get(holding, []) if i < len(row) and row[i]]
        if holding in ("phone", "email"):
            either = self.cells(row, "phone or email")
            found += [cell for cell in either if ("@" in cell) == (holding == "email")]
        return found


def header_of(rows: Rows) -> Header:
    """The row near the top that names the most columns; a title names one at most."""

    def strength(header: Header) -> tuple[int, bool, bool]:
        """In a tie, "Nombre" beats "Invitados" above it, and that beats "Invitados de la boda"."""
        words = [words_of(cell) for cell in rows[header.index]]
        is_name = any(map(labels.is_just_name, words))
        return len(header.columns), is_name, any(map(labels.names_the_guest, words))

    filled = [index for index, row in enumerate(rows) if row][:_LOOK_AHEAD]
    return max((Header(i, _columns(rows, i)) for i in filled), key=strength, default=Header())


def unread_counts(rows: Rows, header: Header) -> list[str]:
    """Headings that are not understood, over what could be numbers of passes."""
    headings = enumerate(rows[header.index])
    unknown = [
        (at, cell)
        for at, cell in headings
        if words_of(cell) and meaning_of(cell) in (None, "stand-in")
    ]
    return [cell for at, cell in unknown if _holds_counts(rows, header.index, at)]


def side_by_side(rows: Rows) -> list[Rows]:
    """Lists that share their rows, as the bride's and the groom's may, each on its own."""
    header = header_of(rows)
    names = header.columns.get("name") or header.columns.get("family", [])
    headings = _headings(rows, header.index) if names else []
    starts = [at for at in names if headings[at] == headings[names[0]]]
    if len(starts) < 2:
        return [rows]
    lead = min(starts[0] - min(map(min, header.columns.values())), starts[1] - starts[0] - 1)
    edges = [0, *(at - lead for at in starts[1:]), None]
    return [[row[a:b] if any(row[a:b]) else [] for row in rows] for a, b in pairwise(edges)]


def _headings(rows: Rows, index: int) -> list[str]:
    """Under a heading that spans two rows, the lower cell is empty."""
    meanings = [meaning_of(cell) for cell in rows[index] if cell]
    if not index or len(meanings) < 2 or {None, *_PEOPLE} & set(meanings):
        return rows[index]
    above = rows[index - 1]
    return [cell or upper for cell, upper in zip_longest(rows[index], above, fillvalue="")]


def _holding(cell: str, rows: Rows, index: int, position: int) -> str | None:
    """Some headings are settled only by what stands below them."""
    holds = meaning_of(cell)
    if labels.may_number_the_rows(cell):
        holds = None if _runs_on(rows, index, position) else "count"
    if holds == "guest":  # "Invitados" heads names in one list and head counts in the next
        return "total" if _holds_counts(rows, index, position) else "family"
    if holds == "stand-in" and _holds_counts(rows, index, position):
        return "count" if words_of(cell) == "party" else None  # a pupil's roll number
    if holds in (None, "other", "contact") and labels.may_be_contact(cell):
        if _mostly(lambda below: may_be_phone(below) or "@" in below, rows, index, position):
            return "phone or email"
        is_named = _mostly(lambda below: below[:1].isalpha(), rows, index, position)
        return "contact" if holds == "contact" and is_named else None
    if holds == "count":
        return holds if _holds_counts(rows, index, position) else None
    return None if holds == "other" else holds


def _columns(rows: Rows, index: int) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    headings = _headings(rows, index)
    for position, cell in enumerate(headings):
        holds = _holding(cell, rows, index, position)
        if holds:
            columns.setdefault(holds, []).append(position)
    words = [words_of(cell) for cell in headings]
    _settle_names(columns, words)
    if passes := columns.get("passes"):
        columns["passes"] = [max(passes, key=lambda at: labels.rank_as_passes(words[at]))]
    # "Invitaciones" or "Attending" may count something else, so any clearer heading outranks them.
    if (vague := columns.pop("count", None)) and not columns.keys() & {"passes", "total", "adults"}:
        columns["total"] = vague
    columns.get("phone", []).sort(key=lambda at: not labels.is_mobile(words[at]))
    # A first guest such as "The Smith family" must not pass for the header of a list without one.
    has_data = any("@" in cell or cell.replace(" ", "").isdecimal() for cell in rows[index])
    return {} if has_data and len(columns) < 2 else columns


def _settle_names(columns: dict[str, list[int]], words: list[str]) -> None:
    # Alone, "Graduados" may be a title. Beside a column of guests, it only says whose they are.
    if (others := columns.pop("stand-in", None)) and columns and not Header(0, columns).has_names:
        columns["family"] = others
    own = {
        holds: [at for at in columns.get(holds, []) if labels.names_the_guest(words[at])]
        for holds in ("name", "family")
    }
    if any(own.values()):
        columns.update((holds, kept) for holds, kept in own.items() if holds in columns)
    names = {words[at]: at for at in reversed(columns.get("name", []))}
    for first, last in _FIRST_AND_LAST:
        if {first, last} <= names.keys() and "surname" not in columns:
            columns["surname"] = [names[last]]
            columns["name"].remove(names[last])


def _runs_on(rows: Rows, index: int, position: int) -> bool:
    """As the numbers of the rows do: 1, 2, 3."""
    counts = filter(None, map(count_in, _below(rows, index, position)))
    return all(b == a + 1 for a, b in pairwise(counts))


def _holds_counts(rows: Rows, index: int, position: int) -> bool:
    return _mostly(lambda cell: count_in(cell) is not None, rows, index, position)


def _mostly(fits: Callable[[str], bool], rows: Rows, index: int, position: int) -> bool:
    below = _below(rows, index, position)
    return 2 * sum(map(fits, below)) > sum(map(bool, below))


def _below(rows: Rows, index: int, position: int) -> list[str]:
    return [row[position] for row in rows[index + 1 : index + _LOOK_AHEAD] if row[position:]]
