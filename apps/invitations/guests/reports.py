"""What the API and the preview page say about a guest list, as JSON that a job can hand back."""

import hashlib
import json
from typing import Any

from apps.core.errors import AppError
from apps.invitations.guests import importing
from apps.invitations.guests.importing import Line, Plan
from apps.invitations.guests.labels import Role
from apps.invitations.guests.reading import Choices, GuestList
from apps.invitations.guests.rows import ListRow
from apps.invitations.guests.serializers import contact_of
from apps.invitations.models import Event

Report = dict[str, Any]

_MAX_LINES = 300
# Together with the columns, these stay under Django's limit of 1,000 fields in a form.
_MAX_FIXES, _MAX_DECISIONS = 100, 250


def for_api(event: Event, content: bytes, choices: Choices, preview: bool) -> Report:
    found = importing.read_for(event, content, choices)
    found.check()
    act = importing.plan_import if preview else importing.import_guests
    plan = act(event, found, choices.decisions)
    return {
        "households": [contact_of(line.household) for line in plan.lines],
        "row_problems": plan.row_problems,
        **_layout(found),
        "left_out": [{"key": row.key, **row.values} for row in found.rows if not row.is_guest],
        "similar": [_resemblance(line) for line in plan.lines if line.resembles],
        **plan.counts,
    }


def for_page(event: Event, content: bytes, choices: Choices, agreed_to: list[str]) -> Report:
    """Imports the list if the host has `agreed_to` all that a preview gives as `seen`."""
    found = importing.read_for(event, content, choices)
    if not found.columns:
        found.check()
    plan = importing.plan_import(event, found, choices.decisions)
    seen, refusal = _fingerprints(found, plan), ""
    try:
        found.check()
    except AppError as error:
        refusal = error.detail
    if not refusal and seen <= set(agreed_to):
        return {"imported": importing.import_guests(event, found, choices.decisions).counts}
    similar = [line for line in plan.lines if line.resembles][:_MAX_DECISIONS]
    return {
        **_layout(found),
        "can_group": Role.FAMILY in found.header.found,
        "seen": " ".join(sorted(seen)),
        "refusal": refusal,
        "counts": plan.counts,
        "lines": [_line(line) for line in plan.lines[:_MAX_LINES]],
        "has_more_lines": len(plan.lines) > _MAX_LINES,
        "similar": [_resemblance(line) | {"listed": line.row.entry} for line in similar],
        **_doubtful(found, plan),
    }


def _layout(found: GuestList) -> Report:
    return {
        "columns": [column._asdict() for column in found.columns],
        "header_row": found.header.index + 1,
        "group_by_family": found.is_grouped,
    }


def _resemblance(line: Line) -> Report:
    return {"key": line.row.key, "household": line.resembles, "decision": line.decision}


def _line(line: Line) -> Report:
    merged = {"outcome": line.outcome, "changes": line.changes, "kept": line.kept}
    return {"household": contact_of(line.household), "members": line.row.members, **merged}


def _doubtful(found: GuestList, plan: Plan) -> Report:
    """The rows to offer for correction, and the problems that have no such row on the page."""
    rows = [row for row in found.rows if row.problems or row.fix or not row.is_guest]
    editable = sorted(rows, key=lambda row: not row.fix)[:_MAX_FIXES]
    keys = {row.key for row in editable}
    shown = {id(problem) for row in editable for problem in row.problems}
    asked = {line.row.key for line in plan.lines if line.resembles}
    return {
        "editable": [_editable(row) for row in rows if row.key in keys],
        "other_problems": [
            problem
            for problem in plan.row_problems
            if id(problem) not in shown
            and not (problem["key"] in asked and problem["field"] == "name")
        ][:_MAX_LINES],
    }


def _editable(row: ListRow) -> Report:
    shown = {name: getattr(row, name) for name in ("key", "number", "problems", "is_guest")}
    return shown | {"cells": row.values, "original": json.dumps(row.original)}


def _fingerprints(found: GuestList, plan: Plan) -> set[str]:
    """One for the layout and one for each problem: the host must have seen them all."""
    layout = (found.header.index, found.is_grouped, [column.role for column in found.columns])
    parts = [layout, *((p["key"], p["detail"]) for p in plan.row_problems)]
    return {hashlib.sha256(repr(part).encode()).hexdigest()[:8] for part in parts}
