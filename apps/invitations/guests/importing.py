"""Adding a list to an event. A household that is already there is updated, never doubled."""

from collections import defaultdict, deque
from dataclasses import dataclass
from typing import IO, Literal

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.text import fold_in_place
from apps.invitations.guests.households import check_room
from apps.invitations.guests.phones import region_of
from apps.invitations.guests.reading import Entry, GuestList, Problem, read_guest_list
from apps.invitations.models import Event, Household
from apps.invitations.studio.versions import hold

_ANY = "*"


@dataclass(frozen=True)
class Line:
    household: Household  # as it is, or would be, after the import
    outcome: Literal["new", "updated", "unchanged"]


@dataclass(frozen=True)
class Plan:
    lines: list[Line]
    row_problems: list[Problem]

    def having(self, outcome: str) -> list[Household]:
        return [line.household for line in self.lines if line.outcome == outcome]

    @property
    def counts(self) -> dict[str, int]:
        return {outcome: len(self.having(outcome)) for outcome in ("new", "updated", "unchanged")}


def read_for(event: Event, file: IO[bytes]) -> GuestList:
    return read_guest_list(file, region_of(event))


def plan_import(event: Event, guests: GuestList) -> Plan:
    """What importing would do. It stores nothing."""
    known = list(event.households.order_by("pk"))
    names = {fold_in_place(household.name) for household in known}
    matches = _matches(guests.households, known)
    lines, problems = [], list(guests.row_problems)
    # With the name, since the numbers of rows repeat from sheet to sheet.
    doubtful = {(each["row"], each["name"]) for each in problems if each["field"] == "passes"}
    for index, (row, entry) in enumerate(zip(guests.rows, guests.households, strict=True)):
        household, name = matches.get(index), entry["name"]
        if household is None and fold_in_place(name) in names:
            detail = _("A guest of this name is already listed, with other details. Both are kept.")
            problems.append(Problem(row=row, name=name, field="name", detail=detail))
        passes = entry["passes"]
        if household and ((row, name) in doubtful or not guests.has_passes):
            passes = household.passes
        if household and passes < (household.attending or 0):
            detail = _(
                "They have confirmed more people than this, so their passes stay as they are."
            )
            problems.append(Problem(row=row, name=name, field="passes", detail=detail))
            passes = household.passes
        lines.append(_line(household or Household(event=event, name=name), entry, passes))
    plan = Plan(lines, sorted(problems, key=lambda problem: problem["row"]))
    check_room(len(known) + plan.counts["new"])
    return plan


@transaction.atomic
def import_guests(event: Event, guests: GuestList) -> Plan:
    event = hold(event.pk)
    list(event.households.select_for_update().values_list("pk"))  # no answer may slip in between
    plan = plan_import(event, guests)
    Household.objects.bulk_create(plan.having("new"), batch_size=500)
    Household.objects.bulk_update(plan.having("updated"), ["passes", "phone", "email"], 200)
    return plan


def _line(household: Household, entry: Entry, passes: int) -> Line:
    """An empty cell never erases a phone or an email that the host added by hand."""
    before = (household.passes, household.phone, household.email)
    after = (passes, entry["phone"] or household.phone, entry["email"] or household.email)
    household.passes, household.phone, household.email = after
    if household.pk is None:
        return Line(household, "new")
    return Line(household, "unchanged" if before == after else "updated")


def _matches(entries: list[Entry], known: list[Household]) -> dict[int, Household]:
    """The same name, and the closest contact details: two Garcías may be two families."""
    filed: dict[tuple[str, ...], deque[Household]] = defaultdict(deque)
    for household in known:
        name, phone, email = fold_in_place(household.name), household.phone, household.email.lower()
        for contact in ((phone, email), (phone, _ANY), (_ANY, email), (_ANY, _ANY)):
            filed[name, *contact].append(household)
    searches = [_searches(entry) for entry in entries]
    matches: dict[int, Household] = {}
    taken = set()
    for keys in zip(*searches, strict=True):
        for index, key in enumerate(keys):
            candidates = filed[key]
            while index not in matches and candidates:
                if (found := candidates.popleft()).pk not in taken:
                    matches[index] = found
                    taken.add(found.pk)
    return matches


def _searches(entry: Entry) -> list[tuple[str, ...]]:
    """Best first: both details agree; the phone does; the email does; neither disagrees."""
    name, phone, email = (
        fold_in_place(entry["name"]),
        entry["phone"] or "",
        (entry["email"] or "").lower(),
    )
    return [
        (name, phone, email),
        (name, phone, _ANY) if phone else (),
        (name, _ANY, email) if email else (),
        (name, "" if phone else _ANY, "" if email else _ANY),
    ]
