"""What the headings and the other labels of a guest list mean, in three languages."""

import re

from apps.core.text import fold_in_place

_MAX_HEADING_LENGTH = 60
_NAME = r"nombres?|(full|first|guest|household)?names?|vorname|vor und nachname"
# The first that matches decides, so "Teléfono del invitado" is a phone and no name.
_HEADINGS = {
    # These head the names only where nothing else does.
    "stand-in": r"^((alumn[oa]|estudiante|graduad[oa]|student|graduate|pupil|schuler(in)?)s?"
    r"|lista de invitados|guest list|gasteliste|party)$",
    "other": r"mesas?|table|tisch|notas?|notes?|confirm\w*|lista?|liste|id|codigo|code|edad|age"
    r"|usados|used|enviad[oa]|sent|^(no?|nr|num|numero)$"
    r"|invitad[oa]s? (de|por)$|guest of$",
    "phone or email": r"(tel\w*|phone) (or? )?(correo|e ?mail)|(correo|mail) (or? )?(tel\w*|phone)",
    "email": r"correos?|e ?mails?|mail|emailaddress",
    "phone": r"tel|te?lf|tl?fno|fono|telefon\w*|cel|celular(es)?|movil|whats\w*|wa|\w*phones?"
    r"|phonenumber|mobile?|cell|rufnummer|handy\w*|mobil\w*",
    "area": r"^(lada|clave lada|vorwahl)$",
    "surname": r"^((primer|segundo|er|do|o) )?apellidos?(?!.*nombre)|^(ap? )?[pm]aterno$"
    r"|(?<!\b[au]nd )(last ?name|surname|nachname)|familienname",
    "companions": r"(?<!nombre del )(?<!nombre y )acompanantes?|plus ?ones?|begleit\w*"
    r"|(invitados|pases|boletos|personas) (extras?|adicionales)"
    r"|(additional|extra) (guests|seats|tickets)",
    "adults": r"adultos|mayores|adults|erwachsene|erw",
    "children": r"nin[oa]s|menores|jovenes|adolescentes|children|kids|teens|kinder|jugendliche",
    "passes": r"pases?|pass(es)?|boletos?|lugares|cupos?|cantidad|pax|seats?|tickets?"
    r"|(?<!nombre de las )personas"
    r"|people|(party|family|group|household) size|count|platze|personen\w*|anzahl|entradas|asientos"
    r"|(numero|num|no|n|number|total) (de |of )?(invitados|guests)",
    "contact": r"[ck]onta[ck]to?|titular|responsable|ansprechpartner\w*",
    "name": _NAME,
    "family": r"familias?|family|familie|household|haushalt|hogar",
    "guest": r"invitad[oa]s?|guests?|invitees?|gast|gaste|asistentes?|attendees?|^persona?$"
    r"|integrantes|teilnehmer\w*",
    "count": r"party|attending|qty|quantity|cant|invitaciones|invite[sd]|headcount|pers|miembros"
    r"|^size$|gastezahl",
    "total": r"total",
}
_MAYBE_CONTACT = re.compile(
    rf"\b({_HEADINGS['phone']}|{_HEADINGS['email']}|[ck]onta[ck]to?)\b|^num(ero|ber|mer)?$"
)
_OF_THE_GUEST = re.compile(
    rf"(?:(?:{_NAME}|{_HEADINGS['family']}|{_HEADINGS['guest']}|del?|l[ao]s?|[yos]|and|or|of"
    r"|completo|apellidos?|personas?|full|first|last|given|party|en|on|invitacion|invitation)\b ?)+"
)
_NUMBERED = re.compile(
    r"(?:(?:no?|num|numero) (?:de )?|(?=.*#))(?:invitad[oa]|pase|boleto|guest|ticket)\W*"
    r"|(?:guest|ticket) (?:no|number)|gast n(?:r|ummer)"
)
_INCLUDING = re.compile(r" (?:in[ck]l\w*|contando|con|with|mit) .*")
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
    r"|((lugares|pases|boletos|seats) )?(disponibles|libres|restantes|available|remaining|left)"
    r"|(available|remaining) seats|freie platze|capacidad( del? .*)?|capacity|faltan"
    r"|\d+ (guests|households|families|invitados|familias|personas|pases|gaste|familien|personen)"
)
_CAPTION = re.compile(
    rf"(?:lado |(?:lado|parte|famili[ae]|invitados) (?:de la|del|der|des) )?(?:{_GROUP})\b"
    r"|(?:mesa|table|tisch) \d|(?:notas?|notes?|ojo|hinweis):"
)


def words_of(cell: str) -> str:
    return " ".join(re.findall(r"[a-z]+", fold_in_place(cell[:_MAX_HEADING_LENGTH])))


def meaning_of(cell: str) -> str | None:
    words = words_of(cell)
    is_a_family = re.fullmatch(r"famili[ae] (?!o |invitad|nombre).+|.+ family", words)
    if "@" in cell or is_a_family:
        return None
    if re.fullmatch(r"(\+|plus ) ?1s?", cell[:_MAX_HEADING_LENGTH].lower()):
        return "companions"
    whole = _first_match(_INCLUDING.sub("", words))  # "Pases (incluye niños)" counts everyone
    return whole if whole in ("passes", "total", "guest") else _first_match(words)


def is_just_name(words: str) -> bool:
    return bool(re.fullmatch(_NAME, words))


def names_the_guest(words: str) -> bool:
    """The guests themselves, as "Nombre del hotel" and "Tipo de invitado" do not."""
    return bool(_OF_THE_GUEST.fullmatch(words))


def may_number_the_rows(cell: str) -> bool:
    return bool(_NUMBERED.fullmatch(words_of(cell) + "#" * ("#" in cell)))


def may_be_contact(cell: str) -> bool:
    return bool(_MAYBE_CONTACT.search(words_of(cell)))


def is_mobile(words: str) -> bool:
    return bool(re.search(r"cel|movil|whats|mobil|handy", words))


def rank_as_passes(words: str) -> tuple[bool, bool]:
    """Higher for "Pases" than for "Personas que asistirán" or "Boletos entregados"."""
    return bool(re.fullmatch(_HEADINGS["passes"], words)), "entregad" not in words


def is_totals(cell: str) -> bool:
    """A word for a sum, alone or with what is summed: "Pases totales", not "Total Fitness"."""
    found = _as_total(cell)
    return bool(found and (re.fullmatch(_SUMMED, found[1]) or meaning_of(found[1])))


def is_tally(name: str) -> bool:
    """In the place of a name only: in another column, "Confirmed" is a guest's answer."""
    return bool(re.fullmatch(_TALLIES, fold_in_place(name[:_MAX_HEADING_LENGTH]).rstrip(": ")))


def may_be_totals(cell: str) -> bool:
    return bool(_as_total(cell))


def is_caption(cell: str) -> bool:
    """What hosts write between the guests: "Lado de la novia", "Mesa 3", "Nota: …"."""
    return bool(_CAPTION.match(fold_in_place(cell[:_MAX_HEADING_LENGTH])))


def _as_total(cell: str) -> re.Match[str] | None:
    return _TOTALS.fullmatch(words_of(cell)) or _TOTAL_LAST.fullmatch(words_of(cell))


def _first_match(words: str) -> str | None:
    found = (name for name, any_of in _HEADINGS.items() if re.search(rf"\b({any_of})\b", words))
    return next(found, None)
