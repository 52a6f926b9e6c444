"""A first guess at what a guest list's headings and labels mean, for the host to correct."""

import re

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.core.text import fold_in_place


class Role(models.TextChoices):
    IGNORED = "ignored", _("Not imported")
    NAME = "name", _("Name")
    SURNAME = "surname", _("Surname")
    FAMILY = "family", _("Family")
    PASSES = "passes", _("Passes")
    ADULTS = "adults", _("Adults")
    CHILDREN = "children", _("Children")
    COMPANIONS = "companions", _("Companions")
    PHONE = "phone", _("Phone")
    AREA = "area", _("Area code")
    EMAIL = "email", _("Email")
    TABLE = "table", pgettext_lazy("seating", "Table")


_MAX_LENGTH = 60
_GUEST = r"invitad[oa]s?|guests?|gaste?|asistentes"  # names in one list, head counts in the next
_NAME = r"nombres?|(full|first)?names?|(vor|nach)name"
# A column takes the first of its heading's roles that its cells fit.
_HEADINGS = [
    (Role.TABLE, r"mesas?|table|tisch"),
    (Role.EMAIL, r"correos?|e?mails?"),
    (Role.PHONE, r"tel|telefon\w*|cel|celular|movil|whatsapp|\w*phone|mobile?|handy\w*"),
    (Role.AREA, r"lada|vorwahl"),
    (Role.SURNAME, r"^(?!.*(nombre|first|vor)).*(apellidos?|(last|family) ?name|surname|nachname)"),
    (Role.COMPANIONS, r"acompanantes?|plus one|additional|begleit\w*"),
    (Role.ADULTS, r"adult[oe]?s|erw\w*"),
    (Role.CHILDREN, r"nin[oa]s|menores|children|kids|teens|kinder"),
    (Role.PASSES, r"pases?|passes|boletos?|lugares|seats?|tickets?|platze"),
    (Role.PASSES, rf"person[ae][sn]|people|party|size|anzahl|cantidad|total|invited|{_GUEST}"),
    (Role.NAME, _NAME),
    (Role.FAMILY, r"famili(as?|e)|family|households?"),
    (Role.NAME, _GUEST),
    (Role.NAME, r"titular|contacto|party|(alumn|graduad)[oa]s?|students?"),
]
_ASIDE = re.compile(r"\(.*\)")
_TOTAL = r"(?:sub ?)?(?:total(?:es|s)?|gesamt\w*|insgesamt|summe)"
_CAPTION = re.compile(r"lado |(?:mesa|table|tisch) \d|\w+:|.*\b(?:novi[oa]|bride|groom|braut\w*)\b")


def words_of(cell: str) -> str:
    return " ".join(re.findall(r"[a-z]+", fold_in_place(cell[:_MAX_LENGTH])))


def roles_of(heading: str) -> list[tuple[Role, int]]:
    """Each role that the heading suggests, with its rank: lower is surer."""
    heading = heading[:_MAX_LENGTH]
    words = "plus one" if heading == "+1" else words_of(_ASIDE.sub("", heading))
    if "@" in heading or re.fullmatch(r"famili[ae] (?!o |invitad).+|.+ family", words):
        return []  # a guest, in a list with no headings
    found = enumerate(_HEADINGS)
    return [(role, rank) for rank, (role, any_of) in found if re.search(rf"\b({any_of})\b", words)]


def says_name(heading: str) -> bool:
    return bool(re.search(rf"\b({_NAME})\b", words_of(heading)))


def is_totals(label: str) -> bool:
    return bool(re.fullmatch(rf"(grand? )?(?:{_TOTAL}|suma?)( general)?", words_of(label)))


def may_be_totals(label: str) -> bool:
    """Such as "Total boda", "Pases totales" or "Lugares disponibles"."""
    words = words_of(label)
    counts_passes = any(role == Role.PASSES for role, _rank in roles_of(words.partition(" ")[0]))
    return counts_passes or bool(re.fullmatch(rf"{_TOTAL} .*|\w+ {_TOTAL}", words))


def is_caption(cell: str) -> bool:
    """What hosts write between the guests: "Lado de la novia", "Mesa 3", "Nota: …"."""
    return bool(_CAPTION.match(fold_in_place(cell[:_MAX_LENGTH])))
