"""Which household on the host's list a row, or a new household, stands for."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from apps.core.text import fold
from apps.invitations.guests.rows import Entry
from apps.invitations.models import Household

_ANY = "*"
_MAX_CANDIDATES = 20  # for one word of a name, so that a list full of Garcías stays quick
# These never decide a match: they only keep two names from looking alike for no reason.
_FILLERS = frozenset(
    {"familia", "family", "familie", "fam", "los", "las", "del", "the", "and", "und"}
)


def same_households(entries: list[Entry], known: list[Household]) -> dict[int, Household]:
    """The same name, now or when last imported, and the closest contact: two Garcías may differ."""
    filed: dict[tuple[str, ...], deque[Household]] = defaultdict(deque)
    for household in known:
        now = {"name": household.name, "phone": household.phone, "email": household.email}
        for seen in (now, now | household.imported):
            name, phone, email = _key(seen["name"]), seen["phone"], seen["email"].lower()
            for contact in ((phone, email), (phone, _ANY), (_ANY, email), (_ANY, _ANY)):
                filed[name, *contact].append(household)
    matches: dict[int, Household] = {}
    taken = set()
    for keys in zip(*map(_searches, entries), strict=True):
        for index, key in enumerate(keys):
            candidates = filed[key]
            while index not in matches and candidates:
                if (found := candidates.popleft()).pk not in taken:
                    matches[index] = found
                    taken.add(found.pk)
    return matches


def similar_households(
    entries: dict[int, Entry], known: Iterable[Household]
) -> Iterator[tuple[int, Household, bool]]:
    """Each entry that resembles a household, and whether they are more likely one than two."""
    filed: dict[str, list[Household]] = defaultdict(list)
    for household in known:
        for key in {*_words(household.name), *_contacts(household.phone, household.email)}:
            filed[key].append(household)
    taken = set()
    for index, entry in entries.items():
        keys = sorted({*_words(entry["name"]), *_contacts(entry["phone"], entry["email"])})
        near = (h for key in keys for h in filed[key][:_MAX_CANDIDATES] if h.pk not in taken)
        best = max(near, key=lambda household: _likeness(entry, household), default=None)
        if best and (likeness := _likeness(entry, best)):
            taken.add(best.pk)
            yield index, best, likeness > 1


def _likeness(entry: Entry, household: Household) -> int:
    """2 for probably the same household, 1 for worth asking about."""
    ours, theirs = _words(entry["name"]), _words(household.name)
    contacts = (
        _contacts(entry["phone"], entry["email"]),
        _contacts(household.phone, household.email),
    )
    if contacts[0] & contacts[1]:
        return 2 if ours & theirs else 1
    if ours and ours == theirs:
        return 1 if all(contacts) else 2
    return int(bool(ours and theirs) and (ours <= theirs or theirs <= ours))


def _key(name: str) -> str:
    return " ".join(fold(name).split())


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w{3,}|\d+", fold(name))) - _FILLERS


def _contacts(phone: str | None, email: str | None) -> set[str]:
    return {contact.lower() for contact in (phone, email) if contact}


def _searches(entry: Entry) -> list[tuple[str, ...]]:
    """Best first: both details agree; the phone does; the email does; neither disagrees."""
    name, phone, email = _key(entry["name"]), entry["phone"] or "", (entry["email"] or "").lower()
    return [
        (name, phone, email),
        (name, phone, _ANY) if phone else (),
        (name, _ANY, email) if email else (),
        (name, "" if phone else _ANY, "" if email else _ANY),
    ]
