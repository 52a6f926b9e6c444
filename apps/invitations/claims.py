"""Dates, times, amounts, phone numbers and links in a text, and whether the host gave them.

A claim has the set of things that it may mean, so "5 pm" agrees with "17:00" and with "a las
cinco", and "$1,500" with "1500 pesos".
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from apps.invitations.numerals import MONTHS, NUMBERS, ORDINALS, WEEKDAYS, fold

Match = re.Match[str]
Readings = set[Hashable]


@dataclass(frozen=True)
class Claim:
    kind: str
    start: int
    end: int
    readings: frozenset[Hashable]


def claims_in(text: str) -> Iterator[Claim]:
    rest = fold(text)
    for kind, pattern, read in _PATTERNS:
        for match in re.finditer(pattern, rest):
            start, end = match.span("it") if "it" in match.re.groupindex else match.span()
            if readings := read(match):
                yield Claim(kind, start, end, frozenset(readings))
                rest = rest[:start] + "\0" * (end - start) + rest[end:]


def backed_by(hosts_words: Iterable[str]) -> Readings:
    """All that the host's words may be taken to state."""
    given = {r for words in hosts_words for claim in claims_in(words) for r in claim.readings}
    days = [r for r in given if isinstance(r, tuple) and r[0] == "day"]
    return given | {("month", r[1]) for r in days} | {("day of month", r[2]) for r in days}


def invented(text: str, given: Readings) -> list[str]:
    """The claims in `text` that are not among those `given`, as they are written."""
    return [text[c.start : c.end] for c in claims_in(text) if given.isdisjoint(c.readings)]


def tied_to(start: datetime, text: str) -> str:
    """With the event's own date and time as placeholders, so that the text follows a change."""
    folded = fold(text)
    for claim in sorted(claims_in(text), key=lambda claim: -claim.start):
        before, after = text[: claim.start], text[claim.end :]
        written = text[claim.start : claim.end]
        if not any(map(str.isdigit, written)):
            continue
        if ("time", start.hour, start.minute) in claim.readings:
            text = f"{before}{{time}}{after}"
        elif ("day", start.month, start.day) in claim.readings and any(map(str.isalpha, written)):
            year = re.match(r",? (?:del? )?(\d{4})\b", after)
            if year is None or int(year[1]) == start.year:
                lead = re.search(
                    rf"(?:\b{_WEEKDAY},? )?(?:\b(?:the|den) )?$", folded[: claim.start]
                )
                before = before[: lead.start()] if lead else before
                text = f"{before}{{date}}{after[year.end() if year else 0 :]}"
    return text


def _any(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


def _number(written: str) -> int:
    return int(written) if written.isdecimal() else (NUMBERS | ORDINALS)[written]


def _link(match: Match) -> Readings:
    return {("link", re.sub(r"^(https?://)?(www\.)?", "", match[0]).rstrip(".,;:!?)/»”\"'"))}


def _phone(match: Match) -> Readings:
    digits = re.sub(r"\D", "", match[0])
    return {("phone", digits[-10:])} if len(digits) >= 7 else set()


def _named_day(match: Match) -> Readings:
    return {("day", MONTHS[match["month"]], _number(match["day"]))}


def _numeric_day(match: Match) -> Readings:
    first, second = int(match["a"]), int(match["b"])
    orders = {(first, second), (second, first)}
    return {("day", month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31}


def _time(match: Match) -> Readings:
    parts = match.groupdict()
    hour, half = _number(parts["hour"]), parts["half"] or ""
    minute = int(parts["minute"] or 0) or _FRACTIONS.get(parts["fraction"], 0)
    if parts.get("halb"):
        hour, minute = hour - (parts["halb"] == "halb "), 30
    if hour > 24 or minute > 59:
        return set()
    if re.search(r"\bp|tarde|noche|afternoon|evening|night|abends|nachmittags", half):
        hours = {hour % 12 + 12} | ({0} if hour == 12 else set())
    elif re.search(r"\ba\.? ?m|manana|madrugada|morning|morgens", half):
        hours = {hour % 12}
    else:
        hours = {hour % 24} if hour > 12 or parts["hour"][0] == "0" else {hour, (hour + 12) % 24}
    return {("time", option, minute) for option in hours}


def _digits(written: str) -> str:
    return re.sub(r"[.,\s]", "", re.sub(r"[.,]00?$", "", written))


def _amount(match: Match) -> Readings:
    unit = match.groupdict().get("unit") or match.groupdict().get("sign") or ""
    units = [name for name, spellings in _CURRENCIES.items() if re.fullmatch(spellings, unit)]
    return {("amount", _digits(match["sum"]), name) for name in units}


_FRACTIONS = {"media": 30, "cuarto": 15}
_CURRENCIES = {
    "peso": r"\$|pesos?|mxn",
    "dollar": r"\$|dolar(?:es)?|dollars?|usd",
    "euro": r"€|euros?|eur",
    "pound": r"£|pounds?",
    "percent": r"%|por ciento|percent|prozent",
}
_UNIT = f"(?P<unit>{'|'.join(_CURRENCIES.values())})(?![a-z])"
_SUM = r"\d+(?:[.,]\d+|\s\d{3}\b)*(?: mil\b)?"
_ROUND = (
    r"\w*(?:cientos|nientos|hundert|tausend|zig|enta|teen|zehn)|cien|mil|hundred|thousand"
    r"|\w+(?:[nrfx]|gh)ty|mill(?:on|ones|ion|ionen)(?: de)?"
)
_MONTH = rf"(?P<month>{_any(MONTHS)})\b"
_WHOLE_MONTH = _any(name for name in MONTHS if len(name) > 3 or name in ("may", "mai"))
_WEEKDAY = _any(WEEKDAYS)
_HOUR = (
    rf"(?P<hour>\d{{1,2}}|{_any(NUMBERS)})(?:[:.h](?P<minute>\d\d))?(?!\d)"
    r"(?: y (?P<fraction>media|cuarto))?"
)
_HALF = (
    r"\s?(?P<half>[ap]\. ?m\.|[ap]m\b|de la (?:tarde|noche|manana|madrugada)|en punto"
    r"|(?:o['’]clock )?(?:in the (?:morning|afternoon|evening)|at night)|o['’]clock"
    r"|uhr(?: (?:morgens|nachmittags|abends))?\b|hrs?\b|hs?\b|(?<=:\d\d )horas)"
)
# "A las cinco en el jardín" is a time; "a las dos familias" is not.
_NO_NOUN = (
    r"(?=\s*(?:$|[^\w\s])|\s(?:horas|en|del?|el|y|para|con|nos|se"
    r"|in|on|at|for|and|we|sharp|im|am|und|beginn\w+|geht)\b)"
)
_NO_PLURAL = r"(?= (?!que\b)\w*(?:[^s\W]|mos)\b)"  # what "las" counts would end in s
_BEFORE_HOUR = r"las?|at(?! once)|um"

# In order: each pattern sees only what those before it left.
_PATTERNS: list[tuple[str, str, Callable[[Match], Readings]]] = [
    ("link", r"\b(?:[a-z]{2,10}://|www\.|(?:javascript|mailto|tel|data):)[^\s\0]+", _link),
    ("link", r"(?<![\w.@+-])[\w.@+-]*\w\w\.[a-z]{2,12}\b(?:/\S*)?|\b\w\.[a-z]{2,}/\S+", _link),
    ("date", r"\b\d{4}(?P<it>[-/](?P<a>\d\d)[-/](?P<b>\d\d))\b", _numeric_day),
    (
        "date",
        r"(?<![\d.-])(?P<it>(?P<a>\d\d?)([-/.])(?P<b>\d\d?)\3)(?:\d{4}|\d\d)\b(?![.-]\d)",
        _numeric_day,
    ),
    ("date", r"\b(?P<a>\d\d?)/(?P<b>\d\d?)\b", _numeric_day),
    ("date", r"\b(?:am|bis|zum|den) (?P<it>(?P<a>\d\d?)\.(?P<b>\d\d?)\.)", _numeric_day),
    (
        "date",
        rf"\b(?P<day>\d\d?)(?:st|nd|rd|th|o|ro|°|\.)?[ /-]?(?:de |of )?{_MONTH}",
        _named_day,
    ),
    ("date", rf"\b(?P<day>{_any(NUMBERS | ORDINALS)}) (?:de|of) (?!mar\b){_MONTH}", _named_day),
    ("date", rf"\b(?P<day>{_any(w for w in ORDINALS if w.endswith('ten'))}) {_MONTH}", _named_day),
    (
        "date",
        rf"\b{_MONTH}\.? (?:the )?(?P<day>\d\d?|{_any(ORDINALS)})(?:st|nd|rd|th)?\b",
        _named_day,
    ),
    ("amount", rf"(?<![\d.,])(?P<sum>{_SUM})(?:,[-–])? ?{_UNIT}", _amount),
    ("amount", rf"(?P<sign>[$€£]|\b(?:mxn|usd|eur)) ?(?P<sum>{_SUM})", _amount),
    ("amount", rf"\b(?P<sum>(?:(?:{_any(NUMBERS)}|{_ROUND}) ){{1,4}}){_UNIT}", _amount),
    ("time", rf"\b(?P<halb>halb |half past )?{_HOUR}{_HALF}", _time),
    ("time", rf"\b(?=\d\d?:\d\d){_HOUR}(?P<half>)", _time),
    ("phone", r"\+?\(?\d(?:[ ().-]{0,2}\d){6,}", _phone),
    ("time", rf"\b(?P<halb>half past ){_HOUR}(?P<half>)\b", _time),
    ("time", rf"\b(?:{_BEFORE_HOUR}) (?P<it>(?P<halb>halb )?{_HOUR})(?P<half>){_NO_NOUN}", _time),
    ("time", rf"\ba las (?P<it>{_HOUR})(?P<half>){_NO_PLURAL}", _time),
    (
        "date",
        rf"\b(?:el dia|on the|(?<!\bi )am) (?P<it>\d\d?)(?:st|nd|rd|th)?\b{_NO_NOUN}",
        lambda m: {("day of month", int(m["it"]))},
    ),
    ("time", r"\b(?:mediodia|noon|mittag)\b", lambda m: {("time", 12, 0)}),
    ("time", r"\b(?:medianoche|midnight|mitternacht)\b", lambda m: {("time", 0, 0)}),
    (
        "date",
        rf"\b(?:en|mes de|este|proximo|in|this(?! may)|next|im) (?P<it>{_WHOLE_MONTH})\b",
        lambda m: {("month", MONTHS[m["it"]])},
    ),
    ("date", rf"\b{_WEEKDAY}\b", lambda m: {("weekday", WEEKDAYS[m[0]])}),
    ("number", r"\d+(?:[.,]\d{3})+|\d{3,}", lambda m: {("number", _digits(m[0]))}),
]
