"""Finding the claims in a text, and whether the host gave them.

A claim has the set of things that it may mean, so "5 pm" agrees with "17:00" and with "a las
cinco", and "$1,500" with "1500 pesos".
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, time
from functools import lru_cache

from apps.core.text import fold_in_place
from apps.invitations.claims.patterns import BARE_HOUR, PATTERNS, WEEKDAY, Readings, read_time
from apps.invitations.numerals import MONTHS


@dataclass(frozen=True)
class Claim:
    phrase: str  # as written, with the word that introduces it: "at nine"
    start: int  # of the value alone
    end: int
    readings: frozenset[Hashable]


@lru_cache(maxsize=512)
def claims_in(text: str) -> tuple[Claim, ...]:
    rest, claims = fold_in_place(text), []
    for pattern, read in PATTERNS:
        for match in re.finditer(pattern, rest):
            start, end = match.span("it") if "it" in match.re.groupindex else match.span()
            if readings := read(match):
                claims.append(Claim(text[slice(*match.span())], start, end, frozenset(readings)))
                rest = rest[:start] + "\0" * (end - start) + rest[end:]
    return tuple(sorted(claims, key=lambda claim: claim.start))


def bare_hours(text: str) -> list[Claim]:
    """Numbers that are no claim, but could be an hour: "misa de 5". Too loose for new texts."""
    claims = claims_in(text)
    return [
        Claim(match[0], *match.span(), frozenset(read_time(match)))
        for match in re.finditer(BARE_HOUR, fold_in_place(text))
        if not any(claim.start <= match.start() < claim.end for claim in claims)
    ]


def reading_of(value: time | date) -> Hashable:
    if isinstance(value, time):
        return ("time", value.hour, value.minute)
    return ("day", value.month, value.day)


def backed_by(hosts_words: Iterable[str]) -> Readings:
    """All that the host's words may be taken to state."""
    given: Readings = set()
    for text in hosts_words:
        words = re.findall(r"\w+", fold_in_place(text))
        given |= {("month", MONTHS[word]) for word in words if word in MONTHS}
        given |= {reading for claim in claims_in(text) for reading in claim.readings}
    return given.union(*map(_implied_by, given))


def suspects_in(text: str, given: Readings) -> list[str]:
    """The phrases of `text` that claim something not among those `given`."""
    found = (claim.phrase for claim in claims_in(text) if given.isdisjoint(claim.readings))
    return list(dict.fromkeys(found))


def with_placeholders(text: str, facts: Mapping[str, time | date]) -> str:
    """Where the text spells out just one of these facts beyond doubt, point to the fact instead."""
    for claim in reversed(claims_in(text)):
        names = [name for name, value in facts.items() if reading_of(value) in claim.readings]
        if len(names) == 1 and _is_unambiguous(text, claim, facts[names[0]]):
            text = replaced(text, claim, names[0], facts[names[0]])
    return text


def replaced(text: str, claim: Claim, name: str, value: time | date) -> str:
    """A date's placeholder brings its own weekday and year. In another year, it is another day."""
    before, after = text[: claim.start], text[claim.end :]
    if isinstance(value, date):
        if year := re.match(r"(?:,? (?:del? )?|/)?(\d{4})\b", after):
            if int(year[1]) != value.year:
                return text
            after = after[year.end() :]
        lead = re.search(rf"(?:\b{WEEKDAY},? )?(?:\b(?:the|den) )?$", fold_in_place(before))
        before = before[: lead.start()] if lead else before
    return f"{before}{{{name}}}{after}"


def _is_unambiguous(text: str, claim: Claim, value: time | date) -> bool:
    written = fold_in_place(text[claim.start : claim.end])
    if isinstance(value, date):
        return any(map(str.isalpha, written))  # 06/12 may be June or December
    if len(claim.readings) == 1:
        return not written.replace(" ", "").isalpha() or " de la " in written  # not "noon"
    # A bare hour may count something, or be the end of a party that began twelve hours before.
    ends_the_clause = not text[claim.end :].lstrip()[:1].isalnum()
    is_an_end = re.search(r"\b(?:hasta las?|until|bis) $", fold_in_place(text[: claim.start]))
    return (ends_the_clause or ":" in written) and not is_an_end


def _implied_by(reading: Hashable) -> Readings:
    match reading:
        case ("day", month, _):
            return {("month", month)}
        case ("amount", value, _):
            return {("number", str(value))}
    return set()
