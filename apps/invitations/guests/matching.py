"""Which household on the host's list a row, or a new household, stands for."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from apps.core.text import fold
from apps.invitations.guests.rows import Entry
from apps.invitations.models import Household

_ANY = "*"
_MAX_CANDIDATES = 20  # for one word of a name, so that a list full of Garcías stays quick
# These never decide a match: they only keep two names from looking alike for no reason.
_FILLERS = frozenset(
    {"familia", "family", "familie", "fam", "los", "las", "del", "the", "and", "und"}
)


class _Traits(NamedTuple):
    words: set[str]
    contacts: set[str]


def same_households(entries: list[Entry], known: list[Household]) -> dict[int, Household]:
    """The same name, now or when last imported, and the closest contact: two Garcías may differ."""
    filed: dict[tuple[str, ...], deque[Household]] = defaultdict(deque)
    for household in known:
        now = {"name": household.name, "phone": household.phone, "email": household.email}
        imported = {name: household.imported.get(name, value) for name, value in now.items()}
        for seen in [now] if imported == now else [now, imported]:
            name, phone, email = _key(seen["name"]), seen["phone"], seen["email"].lower()
            for contact in ((phone, email), (phone, _ANY), (_ANY, email), (_ANY, _ANY)):
                filed[name, *contact].append(household)
    matches: dict[int, Household] = {}
    taken = set()
    for keys in zip(*map(_searches, entries), strict=True) if known else []:
        for index, key in enumerate(keys):
            candidates = filed.get(key)
            while index not in matches and candidates:
                if (found := candidates.popleft()).pk not in taken:
                    matches[index] = found
                    taken.add(found.pk)
    return matches


def similar_households(
    entries: dict[int, Entry], known: Iterable[Household]
) -> Iterator[tuple[int, Household, bool]]:
    """Each entry that resembles a household, and whether they are more likely one than two."""
    filed: dict[str, list[tuple[Household, _Traits]]] = defaultdict(list)
    for household in known:
        theirs = _traits(household.name, household.phone, household.email)
        for key in theirs.words | theirs.contacts:
            filed[key].append((household, theirs))
    taken = set()
    for index, entry in entries.items() if filed else []:
        ours = _traits(entry["name"], entry["phone"], entry["email"])
        near = [
            (_likeness(ours, theirs), household)
            for key in sorted(ours.words | ours.contacts)
            for household, theirs in filed[key][:_MAX_CANDIDATES]
            if household.pk not in taken
        ]
        likeness, best = max(near, key=itemgetter(0), default=(0, None))
        if best and likeness:
            taken.add(best.pk)
            yield index, best, likeness > 1


def _likeness(ours: _Traits, theirs: _Traits) -> int:
    """2 for probably the same household, 1 for worth asking about."""
    if ours.contacts & theirs.contacts:
        return 2 if ours.words & theirs.words else 1
    if not ours.words or not theirs.words:
        return 0
    if ours.words == theirs.words:
        return 1 if ours.contacts and theirs.contacts else 2
    return int(ours.words <= theirs.words or theirs.words <= ours.words)


def _key(name: str) -> str:
    return " ".join(fold(name).split())


def _traits(name: str, phone: str | None, email: str | None) -> _Traits:
    words = set(re.findall(r"\w{3,}|\d+", fold(name))) - _FILLERS
    return _Traits(words, {contact.lower() for contact in (phone, email) if contact})


def _searches(entry: Entry) -> list[tuple[str, ...]]:
    """Best first: both details agree; the phone does; the email does; neither disagrees."""
    name, phone, email = _key(entry["name"]), entry["phone"] or "", (entry["email"] or "").lower()
    return [
        (name, phone, email),
        (name, phone, _ANY) if phone else (),
        (name, _ANY, email) if email else (),
        (name, "" if phone else _ANY, "" if email else _ANY),
    ]
