"""Dates, times, amounts, phone numbers and links in a text, and whether the host gave them.

A claim has the set of things that it may mean, so "5 pm" agrees with "17:00" and with "a las
cinco", and "$1,500" with "1500 pesos".
"""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime

from apps.core.text import fold_in_place
from apps.invitations.claims import amounts, dates, times
from apps.invitations.claims.patterns import TAKEN, Match, Pattern, Readings

_UNTIL = re.compile(r"\b(?:hasta(?: las?)?|until|till?|bis(?: um)?) $")
_WITHOUT_A_CLOCK = re.compile(r"medi[oa] ?[dn]|noon|mid|mitt|.* para la")  # "al {time}" is wrong
_BOOKS = (
    r"[sp]{1,2}alm(?:o|en)?s?|genesis|ruth?|proverb\w+|ec+les\w+|isai\w+|jeremia\w*|mat+(?:eo|hew|haus)"
    r"|mar(?:cos|k|kus)|lu(?:cas|ke|kas)|juan|john|johannes|[ck]orint\w+|[ck]olos\w+|romanos|romans"
)
# Verses and figures of speech that only look like facts.
_NO_FACT = re.compile(
    rf"\b(?:(?:{_BOOKS}) \d{{1,3}}:\d\d?(?<![03]0)(?:-\d\d?)?|p?salmo? \d{{1,3}}(?::\d\d?)?"
    r"|azul media ?noche|midnight blue|sunday best|365 (?:dias|days|tage))\b"
)
_WEEKLY = re.compile(rf"\b({dates.WEEKDAY})s\b")


@dataclass(frozen=True)
class Claim:
    start: int
    end: int
    readings: frozenset[Hashable]


def claims_in(text: str) -> Iterator[Claim]:
    rest = _NO_FACT.sub(lambda found: "~" * len(found[0]), fold_in_place(text))
    for pattern, read in _PATTERNS:
        for match in re.finditer(pattern, rest):
            start, end = match.span("it") if "it" in match.re.groupindex else match.span()
            if readings := read(match):
                yield Claim(start, end, frozenset(readings))
                rest = rest[:start] + TAKEN * (end - start) + rest[end:]


def backed_by(hosts_words: Iterable[str]) -> Readings:
    """All that the host's words may be taken to state."""
    texts = (
        _WEEKLY.sub(r"\1", fold_in_place(words)) for words in hosts_words
    )  # "Tuesdays" names the day
    given = {r for text in texts for claim in claims_in(text) for r in claim.readings}
    return given.union(*map(_implied_by, given))


def invented(text: str, given: Readings) -> list[str]:
    """The claims in `text` that are not among those `given`, as they are written."""
    return [text[c.start : c.end] for c in claims_in(text) if given.isdisjoint(c.readings)]


def tied_to(
    start: datetime | date,
    text: str,
    deadline: date | None = None,
    given: Collection[Hashable] = (),
) -> str:
    """With the event's own days and time as placeholders, so that the text follows a change.

    An hour with two readings is left alone if it ends something, or if the host has `given` the
    other: a party that starts at two may also end at two.
    """
    hour = ("time", start.hour, start.minute) if isinstance(start, datetime) else None
    days = {"{date}": start} | ({"{deadline}": deadline} if deadline else {})
    for claim in sorted(claims_in(text), key=lambda claim: -claim.start):
        written = fold_in_place(text[claim.start : claim.end])
        others = claim.readings - {hour}
        is_other = others and (
            others.intersection(given) or _UNTIL.search(fold_in_place(text[: claim.start]))
        )
        if hour in claim.readings and not is_other and not _WITHOUT_A_CLOCK.match(written):
            text = f"{text[: claim.start]}{{time}}{text[claim.end :]}"
        for placeholder, day in days.items():
            if ("day", day.month, day.day) in claim.readings and any(map(str.isalpha, written)):
                text = _day_as(placeholder, day, text, claim)
                break
    return text


def _day_as(placeholder: str, day: date, text: str, claim: Claim) -> str:
    """The placeholder brings its own weekday and year. In another year, it is another day."""
    before, after = text[: claim.start], text[claim.end :]
    year = re.match(r",? (?:del? )?(\d{4})\b", after)
    if year and int(year[1]) != day.year:
        return text
    lead = re.search(rf"(?:\b{dates.WEEKDAY},? )?(?:\b(?:the|den) )?$", fold_in_place(before))
    before = before[: lead.start()] if lead else before
    return before + placeholder + after[year.end() if year else 0 :]


def _implied_by(reading: Hashable) -> Readings:
    match reading:
        case ("day", month, day):
            return {("month", month), ("day of month", day)}
        case ("amount", value, _):
            return {("number", str(value))}
    return set()


def _link(match: Match) -> Readings:
    return {("link", re.sub(r"^(https?://)?(www\.)?", "", match[0]).rstrip(".,;:!?)/»”\"'"))}


def _phone(match: Match) -> Readings:
    digits = re.sub(r"\D", "", match[0])
    return {("phone", digits[-10:])} if len(digits) >= 7 else set()


# In order: each pattern sees only what those before it left.
_PATTERNS: list[Pattern] = [
    (r"\b(?:[a-z]{2,10}://|www\.|(?:javascript|mailto|tel|data):)[^\s\0]+", _link),
    (r"(?<![\w.@+-])[\w.@+-]*\w\w\.[a-z]{2,12}\b(?:/\S*)?|\b\w\.[a-z]{2,}/\S+", _link),
    *dates.CERTAIN,
    *amounts.PATTERNS,
    *times.CERTAIN,
    (r"\+?\(?\d(?:[ ().-]{0,2}\d){6,}", _phone),
    *times.LIKELY,
    *dates.LIKELY,
    (r"\d+(?:[.,]\d{3})+|\d{3,}", lambda m: {("number", re.sub(r"[.,]", "", m[0]))}),
]
