"""Days, months and weekdays."""

from apps.invitations.claims.patterns import NO_NOUN, Match, Pattern, Readings
from apps.invitations.numerals import MONTHS, NUMBERS, ORDINALS, WEEKDAYS, any_of, value_of

_MONTH = rf"(?P<month>{any_of(MONTHS)})\b"
_WHOLE_MONTH = any_of(name for name in MONTHS if len(name) > 3 or name in ("may", "mai"))
_OF = r"(?:st|nd|rd|th|\.?[o°]|ro|er|\.)?[ /-]?(?:de |of )?"
_THROUGH = r"(?:[-–]| (?:y|al|and|und|bis) )"
_NO_ANNIVERSARY = r"(?!\. \w*(?:geburtstag|lebensjahr|hochzeitstag|jahrestag))"
WEEKDAY = any_of(WEEKDAYS)


def _named_day(match: Match) -> Readings:
    return {("day", MONTHS[match["month"]], ORDINALS.get(match["day"]) or value_of(match["day"]))}


def _month(match: Match) -> Readings:
    return {("month", MONTHS[match["it"]])}


def _numeric_day(match: Match) -> Readings:
    first, second = int(match["a"]), int(match["b"])
    orders = {(first, second), (second, first)}
    return {("day", month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31}


CERTAIN: list[Pattern] = [
    (r"\b\d{4}(?P<it>[-/](?P<a>\d\d)[-/](?P<b>\d\d))\b", _numeric_day),
    (
        r"(?<![\d.-])(?P<it>(?P<a>\d\d?)([-/.])(?P<b>\d\d?)\3)(?:\d{4}|\d\d)\b(?![.-]\d)",
        _numeric_day,
    ),
    (r"\b(?P<a>\d\d?)/(?P<b>\d\d?)\b", _numeric_day),
    (r"\b(?:am|bis|zum|den) (?P<it>(?P<a>\d\d?)\.(?P<b>\d\d?)\.)", _numeric_day),
    (rf"(?<![\w:.])(?P<it>(?P<day>\d\d?))\.?{_THROUGH}\d\d?{_OF}{_MONTH}", _named_day),
    (rf"\b(?P<day>\d\d?){_OF}{_MONTH}", _named_day),
    (rf"\b(?P<day>{any_of(NUMBERS | ORDINALS)}) (?:de|of) (?!mar\b){_MONTH}", _named_day),
    (rf"\b(?P<day>{any_of(w for w in ORDINALS if w.endswith('ten'))}) {_MONTH}", _named_day),
    (
        rf"\b{_MONTH}\.? (?:the )?(?P<day>\d\d?|{any_of(ORDINALS)})(?:st|nd|rd|th)?\b",
        _named_day,
    ),
]
LIKELY: list[Pattern] = [
    (
        r"\b(?:el dia|antes del|hasta el|(?:on|by|before|until) the|(?<!\bi )am|bis zum) "
        rf"(?P<it>\d\d?)(?:st|nd|rd|th)?\b{_NO_ANNIVERSARY}{NO_NOUN}",
        lambda m: {("day of month", int(m["it"]))},
    ),
    (
        r"\b(?:en|desde|(?:mes|principios|mediados|finales) de|este|proximo|in|this(?! may)|next"
        rf"|since|end of|im|seit|anfang|mitte|ende) (?P<it>{_WHOLE_MONTH})\b",
        _month,
    ),
    (rf"\b(?P<it>{_WHOLE_MONTH}) (?:del? |of )?\d{{4}}\b", _month),
    (rf"\b{WEEKDAY}\b", lambda m: {("weekday", WEEKDAYS[m[0]])}),
]
