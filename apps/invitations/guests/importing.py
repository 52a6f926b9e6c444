"""Adding a list to an event. A household that is already there is updated, never doubled."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Literal

from django.db import transaction
from django.utils.translation import gettext as _

from apps.invitations.guests.households import check_room
from apps.invitations.guests.phones import region_of
from apps.invitations.guests.reading import Entry, GuestList, Problem, read_guest_list
from apps.invitations.models import Event, Household
from apps.invitations.numerals import fold
from apps.invitations.versions import hold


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
    names = {fold(household.name) for household in known}
    matches = _matches(guests.households, known)
    lines, problems = [], list(guests.row_problems)
    doubtful = {problem["row"] for problem in problems if problem["field"] == "passes"}
    for index, (row, entry) in enumerate(zip(guests.rows, guests.households, strict=True)):
        household, name = matches.get(index), entry["name"]
        if household is None and fold(name) in names:
            detail = _("A guest of this name is already listed, with other details. Both are kept.")
            problems.append(Problem(row=row, name=name, field="name", detail=detail))
        passes = entry["passes"]
        if household and (row in doubtful or not guests.has_passes):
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
    """Same name, and the same contact or none that disagrees: two Garcías may be two families."""
    by_name = defaultdict(list)
    for household in known:
        by_name[fold(household.name)].append(household)
    matches: dict[int, Household] = {}
    tests: list[Callable[[Entry, Household], object]] = [
        lambda e, h: (e["phone"] or "", e["email"] or "") == (h.phone, h.email),
        lambda e, h: e["phone"] == h.phone or (e["email"] or "?").lower() == h.email.lower(),
        lambda e, h: not (e["phone"] and h.phone) and not (e["email"] and h.email),
    ]
    for is_same in tests:
        for index, entry in enumerate(entries):
            namesakes = [] if index in matches else by_name[fold(entry["name"])]
            if found := next((h for h in namesakes if is_same(entry, h)), None):
                matches[index] = found
                namesakes.remove(found)
    return matches
