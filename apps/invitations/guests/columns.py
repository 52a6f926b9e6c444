"""Finding a guest list's header row, and what each of its columns holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from apps.invitations.guests.cells import count_in, may_be_phone
from apps.invitations.numerals import fold

Rows = list[list[str]]

_LOOK_AHEAD = 30
_LONGEST_HEADING = 60
_NAME = r"nombres?|(full|first|guest|household)?names?|vorname|vor und nachname"
# The first that matches decides, so "Teléfono del invitado" is a phone and no name.
_HEADINGS = {
    "other": r"mesas?|table|tisch|notas?|notes?|confirm\w*|lista?|liste|id|codigo|code|edad|age"
    r"|usados|used|^(no?|nr|num|numero)$|invitad[oa]s? (de|por)$",
    "email": r"correos?|e ?mails?|mail|emailaddress",
    "phone": r"tel|telefon\w*|cel|celular(es)?|movil|whats\w*|wa|\w*phones?|phonenumber|mobile?"
    r"|cell|handy\w*|mobil\w*",
    "area": r"^(lada|clave lada|vorwahl)$",
    "surname": r"^apellidos?(?!.*nombre)|(?<!\b[au]nd )(last ?name|surname|nachname)|familienname",
    "companions": r"(?<!nombre del )acompanantes?|plus ?ones?|begleit\w*",
    "adults": r"adultos|adults|erwachsene",
    "children": r"ninos|menores|children|kids|kinder",
    "passes": r"pases?|pass(es)?|boletos?|lugares|cupos?|cantidad|pax|seats?|tickets?"
    r"|(?<!nombre de las )personas"
    r"|people|(party|family|group|household) size|count|platze|personen\w*|anzahl|entradas|asientos"
    r"|(numero|num|no|n|number|total) (de |of )?(invitados|guests)",
    "contact": r"[ck]onta[ck]to?|titular|responsable|ansprechpartner\w*",
    "name": _NAME,
    "family": r"familias?|family|familie|household|haushalt|hogar",
    "guest": r"invitad[oa]s?|guests?|invitees?|gast|gaste|asistentes?|attendees?|^persona?$"
    r"|integrantes|teilnehmer\w*",
    "pupil": r"^(alumn[oa]|estudiante|graduad[oa]|student|graduate|pupil|schuler(in)?)s?$",
    "count": r"party|attending|qty|quantity|cant|invitaciones|invites|headcount|pers|miembros",
    "total": r"total",
}
_MAYBE_PHONE = re.compile(rf"\b({_HEADINGS['phone']}|[ck]onta[ck]to?)\b|^(numero|number|nummer)$")
_TOTALS = re.compile(
    r"(?:grand? |sub ?|zwischen)?(?:total(?:es|s)?|suma?|summe|gesamt\w*|insgesamt)\b ?(.*)"
)
_TOTAL_LAST = re.compile(r"(\w+) (?:total(?:es|s)?|gesamt|insgesamt)")
_GROUP = (
    r"novi[oa]|amig[oa]s|familiares|trabajo|vecinos|padrinos|bride|groom|friends|braut\w*|freunde"
    r"|kollegen"
)
_ANSWERED = r"confirmados|pendientes|por confirmar|confirmed|pending|zusagen|absagen"
_SUMMED = rf"(de |del |de la )?(general|final|{_GROUP}|{_ANSWERED})( s side)?|"
_TALLIES = (
    rf"[σ∑]|sub ?total .*|{_ANSWERED}"
    r"|\d+ (guests|households|families|invitados|familias|personas|pases|gaste|familien|personen)"
)
_CAPTION = re.compile(
    rf"(?:lado |(?:lado|parte|famili[ae]|invitados) (?:de la|del|der|des) )?(?:{_GROUP})\b"
    r"|(?:mesa|table|tisch) \d|(?:notas?|notes?|ojo|hinweis):"
)
_MOBILE = re.compile(r"cel|movil|whats|mobil|handy")
_PEOPLE = ("name", "family", "guest", "pupil")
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

    def strength(header: Header) -> tuple[int, bool]:
        is_plain = any(re.fullmatch(_NAME, _words(cell)) for cell in rows[header.index])
        return len(header.columns), is_plain  # "Nombre" beats "Invitados de la boda" above it

    filled = [index for index, row in enumerate(rows) if row][:_LOOK_AHEAD]
    return max((Header(i, _columns(rows, i)) for i in filled), key=strength, default=Header())


def unread_counts(rows: Rows, header: Header) -> list[str]:
    """Headings that are not understood, over what could be numbers of passes."""
    headings = enumerate(rows[header.index])
    unknown = [
        (at, cell) for at, cell in headings if _words(cell) and _meaning(cell) in (None, "pupil")
    ]
    return [cell for at, cell in unknown if _holds_counts(rows, header.index, at)]


def is_totals(cell: str) -> bool:
    """A word for a sum, alone or with what is summed: "Pases totales", not "Total Fitness"."""
    found = _as_total(cell)
    return bool(found and (re.fullmatch(_SUMMED, found[1]) or _meaning(found[1])))


def is_tally(name: str) -> bool:
    """In the place of a name only: in another column, "Confirmed" is a guest's answer."""
    return bool(re.fullmatch(_TALLIES, fold(name[:_LONGEST_HEADING]).rstrip(": ")))


def may_be_totals(cell: str) -> bool:
    return bool(_as_total(cell))


def is_caption(cell: str) -> bool:
    """What hosts write between the guests: "Lado de la novia", "Mesa 3", "Nota: …"."""
    return bool(_CAPTION.match(fold(cell[:_LONGEST_HEADING])))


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


def _as_total(cell: str) -> re.Match[str] | None:
    return _TOTALS.fullmatch(_words(cell)) or _TOTAL_LAST.fullmatch(_words(cell))


def _headings(rows: Rows, index: int) -> list[str]:
    """Under a heading that spans two rows, the lower cell is empty."""
    meanings = [_meaning(cell) for cell in rows[index] if cell]
    if not index or len(meanings) < 2 or {None, *_PEOPLE} & set(meanings):
        return rows[index]
    above = rows[index - 1]
    return [cell or upper for cell, upper in zip_longest(rows[index], above, fillvalue="")]


def _holding(cell: str, rows: Rows, index: int, position: int) -> str | None:
    """Some headings are settled only by what stands below them."""
    holds = _meaning(cell)
    if holds == "guest":  # "Invitados" heads names in one list and head counts in the next
        return "total" if _holds_counts(rows, index, position) else "family"
    if holds == "pupil":  # over numbers it is a roll number, and no count of passes
        return None if _holds_counts(rows, index, position) else "pupil"
    if holds in (None, "other", "contact") and _MAYBE_PHONE.search(_words(cell)):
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
        if holds and not (holds == "passes" and holds in columns):
            columns.setdefault(holds, []).append(position)
    # Alone, "Graduados" may be a title. Beside a column of guests, it only says whose they are.
    if (pupils := columns.pop("pupil", None)) and columns and not Header(index, columns).has_names:
        columns["family"] = pupils
    names = {_words(headings[at]): at for at in reversed(columns.get("name", []))}
    if {"name", "vorname"} <= names.keys() and "surname" not in columns:
        columns["surname"] = [names["name"]]  # beside "Vorname", that is what "Name" means
        columns["name"].remove(names["name"])
    # "Invitaciones" or "Attending" may count something else, so any clearer heading outranks them.
    if (vague := columns.pop("count", None)) and not columns.keys() & {"passes", "total", "adults"}:
        columns["total"] = vague
    columns.get("phone", []).sort(key=lambda at: not _MOBILE.search(_words(headings[at])))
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
