"""Patterns for what may be a time, date, amount, phone number or link. They read folded text.

They only raise a suspicion, which the host settles, so they cover the usual spellings and make
no attempt to tell a Bible verse from a time.
"""

import re
from collections.abc import Callable, Hashable
from decimal import Decimal

from apps.core.number_words import number_words
from apps.core.text import fold_in_place
from apps.invitations.numerals import MONTHS, NUMBERS, SPELLED, WEEKDAYS, any_of, value_of

Match = re.Match[str]
Readings = set[Hashable]  # all that a phrase may mean: "at 5" is 5:00 or 17:00
Pattern = tuple[str, Callable[[Match], Readings]]  # its group `it`, if any, is the value itself

WEEKDAY = any_of(WEEKDAYS)
_MONTH = rf"(?P<month>{any_of(MONTHS)})\b"
_BEFORE = {"half past": 30, "quarter past": 15, "quarter to": -15}
_BEFORE |= {"halb": -30, "viertel nach": 15, "viertel vor": -15}
_AFTER = {"y media": 30, "y cuarto": 15, "menos cuarto": -15, "thirty": 30}
_AM = r"a\. ?m\.|a ?m\b|de la (?:manana|madrugada)|in the morning"
_PM = r"p\. ?m\.|p ?m\b|de la (?:tarde|noche)|in the (?:afternoon|evening)"
_SUFFIX = rf"(?P<am>{_AM})|(?P<pm>{_PM})|o['’]clock|uhr\b|h(?:rs?)?\b"
_CUES = {"es": "las|a la", "en": "at|until|around", "de": "um|gegen|ab|bis"}
_UNITS = {
    "peso": r"\$|pesos?|mxn",
    "dollar": r"\$|dolar(?:es)?|dollars?|usd|bucks",
    "euro": r"€|euros?|eur",
    "pound": r"£|pounds?|gbp",
    "franc": r"chf|franken",
    "percent": r"%|por ciento|percent|prozent",
}
_UNIT = f"(?P<unit>{'|'.join(_UNITS.values())})(?![a-z])"
_SUM = r"\d{1,30}(?:[.,]\d{1,3}){0,4}"


def _clock(*languages: str) -> str:
    words = {
        fold_in_place(w) for lang in languages for w, n in number_words(lang).items() if 0 < n < 13
    }
    hour = any_of((words - {"uno"}) | ({"una"} if "es" in languages else set()))
    return (
        rf"(?:(?P<before>{any_of(_BEFORE)}) )?(?P<hour>\d\d?(?!\d)|{hour}\b)"
        rf"(?:[:.h](?P<minute>\d\d)(?!\d)| (?P<after>{any_of(_AFTER)}))?"
    )


def read_time(match: Match) -> Readings:
    parts = {name: found for name, found in match.groupdict().items() if found}
    hour, minute = value_of(parts["hour"]), int(parts.get("minute", 0))
    if hour > 24 or minute > 59:
        return set()
    minute += _BEFORE.get(parts.get("before", ""), 0) + _AFTER.get(parts.get("after", ""), 0)
    if "am" in parts or "pm" in parts:
        is_pm = "pm" in parts and not (hour == 12 and "noche" in parts["pm"])
        hours = {hour % 12 + 12 * is_pm}
    else:
        hours = {hour} if hour > 12 or parts["hour"][0] == "0" else {hour, hour + 12}
    return {("time", *divmod((option * 60 + minute) % (24 * 60), 60)) for option in hours}


def _named_day(match: Match) -> Readings:
    return {("day", MONTHS[match["month"]], value_of(match["day"]))}


def _numeric_day(match: Match) -> Readings:
    first, second = int(match["a"]), int(match["b"])
    orders = {(first, second), (second, first)}
    return {("day", month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31}


def _amount(match: Match) -> Readings:
    if match["sum"][0].isdecimal():
        whole, *cents = re.split(r"[.,](?=\d\d?$)", match["sum"])
        value = Decimal(".".join([re.sub(r"\D", "", whole), *cents]))
    else:
        value = Decimal(value_of(match["sum"]))
    units = [name for name, spellings in _UNITS.items() if re.fullmatch(spellings, match["unit"])]
    return {("amount", value, name) for name in units}


def _link(match: Match) -> Readings:
    return {("link", re.sub(r"^(https?://)?(www\.)?", "", match[0]).rstrip(".,;:!?)/»”\"'"))}


_ANY_CLOCK = _clock(*_CUES)
# A number in words before a plural counts something: "a las dos familias".
_NOT_A_COUNT = r"(?!(?<=[a-z]) (?!horas)[a-z]{3,}(?<!mo)s\b)"
BARE_HOUR = r"(?<![\w.,])(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))?\b(?![.,]\d| [a-z]{3,}s\b)"

# In order: each pattern sees only what those before it left.
PATTERNS: list[Pattern] = [
    (r"\b(?:[a-z]{2,10}://|www\.|(?:javascript|mailto|tel|data):)[^\s\0]+", _link),
    (r"(?<![\w.@+-])[\w.@+-]*\w\w\.[a-z]{2,12}\b(?:/\S*)?|\b\w\.[a-z]{2,}/\S+", _link),
    (r"\b\d{4}(?P<it>[-/](?P<a>\d\d)[-/](?P<b>\d\d))\b", _numeric_day),
    (
        r"(?<![\d.-])(?P<it>(?P<a>\d\d?)([-.])(?P<b>\d\d?)\3)(?=\d{4}\b|\d\d\b(?![.-])|\s|$)",
        _numeric_day,
    ),
    (r"\b(?P<a>\d\d?)/(?P<b>\d\d?)\b", _numeric_day),
    (rf"\b(?P<day>\d\d?)(?:st|nd|rd|th|\.?[o°]|\.)? (?:de |of )?{_MONTH}", _named_day),
    (rf"\b(?P<day>{any_of(NUMBERS)}) de {_MONTH}", _named_day),
    (rf"\b{_MONTH}\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b", _named_day),
    (rf"(?<![\w.,])(?P<sum>{_SUM}|{SPELLED})(?:,-| de)? ?{_UNIT}", _amount),
    (rf"(?<![a-z])(?P<unit>[$€£]|mxn|usd|eur|gbp|chf) ?(?P<sum>{_SUM})", _amount),
    (rf"\b{_ANY_CLOCK}\s?(?:{_SUFFIX})", read_time),
    (rf"\b(?=\d\d?[:h]\d\d|{any_of(_BEFORE)} ){_ANY_CLOCK}", read_time),
    (r"\+?\(?\d(?:[ ().-]{0,2}\d){6,}", lambda m: {("phone", re.sub(r"\D", "", m[0])[-10:])}),
    *(
        (rf"\b(?:{cues}) (?P<it>{_clock(lang)}){_NOT_A_COUNT}", read_time)
        for lang, cues in _CUES.items()
    ),
    # The start of a range: "de 5 a 9", "6-10pm".
    (r"\b(?P<hour>\d\d?)(?=(?: ?[-–] ?| (?:a|to|bis) )[\d\0])(?! \w+ \d+ [a-z]+s\b)", read_time),
    (r"\b(?:medio ?dia|noon|mittags?)\b", lambda m: {("time", 12, 0)}),
    (r"\b(?:media ?noche|midnight|mitternacht)\b", lambda m: {("time", 0, 0)}),
    (rf"\b(?:en|in|im) {_MONTH}", lambda m: {("month", MONTHS[m["month"]])}),
    (rf"\b(?P<it>{WEEKDAY})s?\b", lambda m: {("weekday", WEEKDAYS[m["it"]])}),
    (r"\d+(?:[.,]\d{3})+|\d{3,}", lambda m: {("number", re.sub(r"[.,]", "", m[0]))}),
]
