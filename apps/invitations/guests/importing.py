"""Adding a list to an event. A household that is already there is updated, never doubled."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.text import fold
from apps.invitations.guests.households import IMPORTED_FIELDS, check_room
from apps.invitations.guests.matching import same_households, similar_households
from apps.invitations.guests.phones import region_of
from apps.invitations.guests.reading import Choices, GuestList, read_guest_list
from apps.invitations.guests.rows import ListRow, Problem
from apps.invitations.models import Event, Household
from apps.invitations.studio.versions import lock_event

UPDATE, ADD = DECISIONS = ("update", "add")


@dataclass
class Line:
    row: ListRow
    household: Household  # as it is, or would be, after the import
    outcome: Literal["new", "updated", "unchanged"] = "new"
    changes: list[tuple[Any, Any]] = field(default_factory=list)  # old and new values
    kept: list[tuple[Any, Any]] = field(default_factory=list)  # the host's value and the list's
    resembles: dict[str, Any] | None = None
    decision: str = ""
    is_touched: bool = False  # if only in `imported`


@dataclass(frozen=True)
class Plan:
    lines: list[Line]
    row_problems: list[Problem]

    def having(self, outcome: str) -> list[Household]:
        return [line.household for line in self.lines if line.outcome == outcome]

    @property
    def counts(self) -> dict[str, int]:
        return {outcome: len(self.having(outcome)) for outcome in ("new", "updated", "unchanged")}


def read_for(event: Event, content: bytes, choices: Choices) -> GuestList:
    return read_guest_list(io.BytesIO(content), region_of(event), choices)


def plan_import(event: Event, guests: GuestList, decisions: Mapping[str, str]) -> Plan:
    """What importing would do. It stores nothing."""
    known, entries = list(event.households.order_by("pk")), guests.households
    matches = same_households(entries, known)
    taken = {household.pk for household in matches.values()}
    unmatched = {index: entry for index, entry in enumerate(entries) if index not in matches}
    lines = [
        Line(row, matches.get(index) or Household(event=event))
        for index, row in enumerate(guests.guests)
    ]
    problems = guests.row_problems
    free = (household for household in known if household.pk not in taken)
    for index, household, is_likely in similar_households(unmatched, free):
        line = lines[index]
        line.resembles = {
            "id": household.pk,
            "name": household.name,
            "phone": household.phone,
            "passes": household.passes,
        }
        line.decision = decisions.get(line.row.key) or (UPDATE if is_likely else ADD)
        if line.decision == UPDATE:
            line.household = household
        if line.row.key not in decisions:
            problems.append(_problem(line.row, "name", _assumed(line.decision, household)))
    for line in lines:
        problems += _merge(line)
    plan = Plan(lines, sorted(problems, key=lambda problem: problem["row"]))
    check_room(len(known) + plan.counts["new"])
    return plan


@transaction.atomic
def import_guests(event: Event, guests: GuestList, decisions: Mapping[str, str]) -> Plan:
    guests.check()
    event = lock_event(event.pk)
    list(event.households.select_for_update().values_list("pk"))  # no answer may slip in between
    plan = plan_import(event, guests, decisions)
    touched = [line.household for line in plan.lines if line.is_touched]
    Household.objects.bulk_create(plan.having("new"), batch_size=500)
    # An upsert, since `bulk_update` builds an expression for every cell and takes seconds.
    fields = [*IMPORTED_FIELDS, "imported"]
    Household.objects.bulk_create(
        touched, 500, update_conflicts=True, update_fields=fields, unique_fields=["id"]
    )
    return plan


def _merge(line: Line) -> list[Problem]:
    """Only what has changed in the list since its last import replaces a household's value."""
    row, household, problems = line.row, line.household, []
    listed: dict[str, Any] = {**row.entry, "table": row.table}
    if household.pk and not row.has_passes:
        del listed["passes"]
    elif listed["passes"] < max(household.attending or 0, household.arrived):
        detail = _("They have confirmed more people than this, so their passes stay as they are.")
        problems.append(_problem(row, "passes", detail))
        del listed["passes"]
    listed = {
        name: value for name, value in listed.items() if value
    }  # an empty cell erases nothing
    for name, value in listed.items():
        current = getattr(household, name)
        if _is_same(value, current):
            continue
        if _is_same(value, household.imported.get(name)):
            line.kept.append((current, value))
        else:
            line.changes.append((current, value))
            setattr(household, name, value)
    imported = household.imported | listed
    if household.pk:
        line.outcome = "updated" if line.changes else "unchanged"
        line.is_touched = bool(line.changes) or imported != household.imported
    household.imported = imported
    return problems


def _is_same(listed: object, stored: object) -> bool:
    return bool(stored) and (listed == stored or fold(str(listed)) == fold(str(stored)))


def _assumed(decision: str, household: Household) -> str:
    if decision == UPDATE:
        detail = _("This resembles “%(name)s” on your list, and was taken to be them.")
    else:
        detail = _("This resembles “%(name)s” on your list, and was taken to be someone else.")
    return detail % {"name": household.name}


def _problem(row: ListRow, column: str, detail: str) -> Problem:
    return Problem(row=row.number, key=row.key, name=row.entry["name"], field=column, detail=detail)
