"""Finding a guest list's header row, and what each of its columns holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from apps.invitations.numerals import NUMBERS, fold

Rows = list[list[str]]

_LOOK_AHEAD = 30
_LONGEST_HEADING = 60
_NAME = r"nombres?|(full|first|guest|household)?names?|vorname"
# The first that matches decides, so "Teléfono del invitado" is a phone and no name.
_HEADINGS = {
    "other": r"mesas?|table|tisch|notas?|notes?|confirm\w*|lista?|liste|id|codigo|code|edad|age"
    r"|usados|used|^(no?|nr|num|numero)$|invitad[oa]s? (de|por)$",
    "email": r"correos?|e ?mails?|mail|emailaddress",
    "phone": r"tel|telefon\w*|cel|celular(es)?|movil|whats\w*|wa|\w*phones?|phonenumber|mobile?"
    r"|cell|handy\w*|mobil\w*",
    "surname": r"^apellidos?(?!.*nombre)|last ?name|surname|nachname",
    "companions": r"(?<!nombre del )acompanantes?|plus ?ones?|begleit\w*",
    "adults": r"adultos|adults|erwachsene",
    "children": r"ninos|menores|children|kids|kinder",
    "passes": r"pases?|pass(es)?|boletos?|lugares|personas|cupos?|cantidad|pax|seats?|tickets?"
    r"|people|party size|count|platze|personen\w*|anzahl|entradas|asientos"
    r"|(numero|num|no|n|number|total) (de |of )?(invitados|guests)",
    "name": _NAME,
    "family": r"familias?|family|familie|household|haushalt|hogar",
    "guest": r"invitad[oa]s?|guests?|invitees?|gast|gaste",
    "total": r"total",
}
_MAYBE_PHONE = re.compile(rf"\b({_HEADINGS['phone']}|[ck]onta[ck]to?)\b|^(numero|number|nummer)$")
_TOTALS = re.compile(r"(?:grand? |sub ?)?(?:total(?:es|s)?|suma|summe|gesamt\w*|insgesamt)\b ?(.*)")
_COUNTS = {"passes", "total", "adults", "children", "companions"}


@dataclass(frozen=True)
class Header:
    index: int = 0
    columns: dict[str, list[int]] = field(default_factory=dict)

    @property
    def has_names(self) -> bool:
        return bool(self.columns.keys() & {"name", "family"})

    @property
    def has_passes(self) -> bool:
        return bool(self.columns.keys() & _COUNTS)

    def cells(self, row: list[str], holding: str) -> list[str]:
        return [row[i] for i in self.columns.get(holding, []) if i < len(row) and row[i]]


def header_of(rows: Rows) -> Header:
    """The row near the top that names the most columns; a title names one at most."""

    def strength(header: Header) -> tuple[int, bool]:
        is_plain = any(re.fullmatch(_NAME, _words(cell)) for cell in rows[header.index])
        return len(header.columns), is_plain  # "Nombre" beats "Invitados de la boda" above it

    filled = [index for index, row in enumerate(rows) if row][:_LOOK_AHEAD]
    return max((Header(i, _columns(rows, i)) for i in filled), key=strength, default=Header())


def unread_counts(rows: Rows, header: Header) -> list[str]:
    """Headings that are not understood, over what could be numbers of passes."""
    headings = enumerate(rows[header.index])
    unknown = [(at, cell) for at, cell in headings if _words(cell) and not _meaning(cell)]
    return [cell for at, cell in unknown if _holds_counts(rows, header.index, at)]


def count_in(cell: str) -> int | None:
    """Reads "4", "4.0", "4 pases" and "cuatro", but not "2 adultos y 1 niño"."""
    words = fold(cell[:40])
    if re.fullmatch(r"[0-9](\.[0-9]+)?e\+?0?[01]", words) and float(words).is_integer():
        return int(float(words))
    number = re.fullmatch(r"([-+]?[0-9]{1,6})(?:[.,]0{1,2})?(?: ?[a-z]+\.?)?", words)
    return int(number[1]) if number else NUMBERS.get(words)


def is_totals(cell: str) -> bool:
    """A word for a sum, alone or with what is summed: "Total de pases", not "Total Fitness"."""
    found = _TOTALS.fullmatch(_words(cell))
    if not found:
        return False
    return bool(re.fullmatch(r"(de )?(general|final|asistentes)|", found[1]) or _meaning(found[1]))


def may_be_phone(cell: str) -> bool:
    return sum(map(str.isdecimal, cell[:_LONGEST_HEADING])) >= 7


def _columns(rows: Rows, index: int) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for position, cell in enumerate(rows[index]):
        holds = _meaning(cell)
        if holds == "guest":  # "Invitados" heads names in one list and head counts in the next
            holds = "total" if _holds_counts(rows, index, position) else "family"
        if holds in (None, "other") and _MAYBE_PHONE.search(_words(cell)):
            holds = "phone" if _mostly(may_be_phone, rows, index, position) else None
        if holds and holds != "other" and not (holds == "passes" and holds in columns):
            columns.setdefault(holds, []).append(position)
    # A first guest such as "The Smith family" must not pass for the header of a list without one.
    has_data = any("@" in cell or cell.replace(" ", "").isdecimal() for cell in rows[index])
    return {} if has_data and len(columns) < 2 else columns


def _holds_counts(rows: Rows, index: int, position: int) -> bool:
    return _mostly(lambda cell: count_in(cell) is not None, rows, index, position)


def _mostly(fits: Callable[[str], bool], rows: Rows, index: int, position: int) -> bool:
    below = [row[position] for row in rows[index + 1 : index + _LOOK_AHEAD] if row[position:]]
    return 2 * sum(map(fits, below)) > sum(map(bool, below))


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[a-z]+", fold(cell[:_LONGEST_HEADING])))


def _meaning(cell: str) -> str | None:
    words = _words(cell)
    is_a_family = re.fullmatch(r"famili[ae] (?!o |invitad|nombre).+|.+ family", words)
    if "@" in cell or is_a_family:
        return None
    found = (name for name, any_of in _HEADINGS.items() if re.search(rf"\b({any_of})\b", words))
    return next(found, None)
