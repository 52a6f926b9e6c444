"""Finding a guest list's header row, and what each of its columns holds."""

import re
from dataclasses import dataclass

from apps.invitations.guests.sheets import Table
from apps.invitations.numerals import fold

_LOOK_AHEAD = 30
_LONGEST_HEADING = 60
# The first that matches decides, so "Teléfono del invitado" is a phone and no name.
_HEADINGS = {
    "other": r"mesas?|table|tisch|notas?|notes?|confirm\w*|asist\w*|lista?|liste|id|codigo|code",
    "email": r"correos?|e ?mails?|mail|emailaddress",
    "phone": r"tel|telefon\w*|cel|celular(es)?|movil|whats\w*|wa|\w*phones?|phonenumber|mobile?"
    r"|cell|handy\w*|mobil\w*",
    "surname": r"(?<!nombre y )(?<!nombres y )apellidos?|last ?name|surname|nachname",
    "companions": r"(?<!nombre del )acompanantes?|plus ?ones?|begleit\w*",
    "passes": r"pases?|pass(es)?|boletos?|lugares|personas|cupos?|cantidad|pax|seats?|tickets?"
    r"|people|party size|count|platze|personen\w*|anzahl|entradas"
    r"|(numero|num|no|n|number|total) (de |of )?(invitados|guests)",
    "adults": r"adultos|adults|erwachsene",
    "children": r"ninos|menores|children|kids|kinder",
    "name": r"nombres?|(full|first|guest|household)?names?|vorname",
    "family": r"familias?|family|familie|household|haushalt|hogar",
    "guest": r"invitad[oa]s?|guests?|invitees?|gast|gaste",
    "total": r"total",
}


@dataclass(frozen=True)
class Header:
    index: int
    columns: dict[str, list[int]]

    @property
    def rank(self) -> tuple[bool, int]:
        return bool(self.columns.keys() & {"name", "family"}), len(self.columns)

    def cells(self, row: list[str], holding: str) -> list[str]:
        return [row[i] for i in self.columns.get(holding, []) if i < len(row) and row[i]]


def header_of(table: Table) -> Header:
    """The row near the top that names the most columns; a title names one at most."""
    filled = [index for index, row in enumerate(table) if row][:_LOOK_AHEAD]
    headers = (Header(index, _columns(table, index)) for index in filled)
    return max(
        headers, key=lambda h: (len(h.columns), _is_plain(table[h.index])), default=Header(0, {})
    )


def _is_plain(row: list[str]) -> bool:
    """Tells the heading "Nombre" from the title "Invitados de la boda" above it."""
    return any(re.fullmatch(_HEADINGS["name"], _words(cell)) for cell in row)


def _columns(table: Table, index: int) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for position, cell in enumerate(table[index]):
        holds = _meaning(cell)
        if holds == "guest":  # "Invitados" heads names in one list and head counts in the next
            below = [row[position] for row in table[index + 1 : index + 20] if row[position:]]
            holds = (
                "total" if sum(map(str.isdecimal, below)) * 2 > sum(map(bool, below)) else "family"
            )
        if holds and holds != "other":
            columns.setdefault(holds, []).append(position)
    # A first guest such as "Familia Ríos" must not pass for the header of a list that has none.
    if (
        any("@" in cell or cell.replace(" ", "").isdecimal() for cell in table[index])
        and len(columns) < 2
    ):
        return {}
    return columns


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[a-z]+", fold(cell[:_LONGEST_HEADING])))


def _meaning(cell: str) -> str | None:
    words = _words(cell)
    if "@" in cell or re.fullmatch(r"(familia|familie) (?!o |invitad|nombre)\w+.*", words):
        return None
    return next(
        (name for name, any_of in _HEADINGS.items() if re.search(rf"\b({any_of})\b", words)), None
    )
