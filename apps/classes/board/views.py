import hashlib
from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.classes import access, forms
from apps.classes.assignments.views import taught
from apps.classes.board import misconceptions
from apps.classes.board.grid import Board, Cell, Row, board_of
from apps.classes.board.marks import label_of
from apps.classes.models import Assignment
from apps.jobs.models import Status
from apps.projects.models import Level

LEGEND = [*(Cell(level) for level in Level.values), Cell(Level.PRACTISED, True)]
MAX_WIDE_COLUMNS = 7  # with more, a cell shows only its sign, and a heading only its number


def board(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment = taught(request, assignment_id)
    job = misconceptions.last_job(request.user, assignment)
    context = _drawn(_state(assignment)) | {
        "due_form": forms.DueForm(initial={"due_on": assignment.due_on}),
        "job": job if job and job.status not in (Status.COMPLETED, Status.CANCELLED) else None,
        "is_mine": assignment.source and assignment.source.owner_id == request.user.pk,
    }
    return render(request, "classes/board.html", context)


def changes(request: UserRequest, assignment_id: int) -> HttpResponse:
    """The board asks every few seconds, and gets nothing while nothing has changed."""
    state = _state(taught(request, assignment_id))
    if request.GET.get("version") == state["version"]:
        return HttpResponse(status=204)
    return render(request, "classes/board_changes.html", _drawn(state))


@require_POST
def group_mistakes(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment = taught(request, assignment_id)
    misconceptions.request_grouping(request.user, assignment)
    return redirect(assignment)


@require_POST
def assign_practice(request: UserRequest, misconception_id: int) -> HttpResponse:
    misconception = get_object_or_404(access.misconceptions_for(request.user), pk=misconception_id)
    if pupils := misconceptions.assign_practice(misconception):
        names = ", ".join(pupil.name for pupil in pupils)
        messages.success(request, _("Practice assigned to %(names)s.") % {"names": names})
    return redirect(misconception.assignment)


def _state(assignment: Assignment) -> dict[str, Any]:
    board, findings = board_of(assignment), misconceptions.findings_of(assignment)
    ungrouped = misconceptions.mistakes_in(assignment).filter(pk__gt=assignment.analysed_to or 0)
    state = {"board": board, "findings": findings, "new_mistakes": ungrouped.count()}
    version = hashlib.sha256(repr((state, assignment.analysed_to)).encode()).hexdigest()[:16]
    return {**state, "assignment": assignment, "version": version}


def _drawn(state: dict[str, Any]) -> dict[str, Any]:
    board: Board = state["board"]
    labels = {cell.state: escape(label_of(cell)) for cell in LEGEND}
    cells = len(board.pupils) * len(board.subtopics)
    by_column = [
        Counter(row.levels[at].state for row in board.pupils) for at in range(len(board.subtopics))
    ]
    helped = board.needing_help
    return state | {
        "rows": [(row, _cells(board, row, labels)) for row in board.pupils],
        "columns": [
            (column, counts[Level.SHOWN] + counts[Level.RETAINED])
            for column, counts in zip(board.subtopics, by_column, strict=True)
        ],
        "legend": labels.items(),
        "is_compact": len(board.subtopics) > MAX_WIDE_COLUMNS,
        "stuck": [row for row in helped if row.started],
        "not_started": [row for row in helped if not row.started],
        "started": sum(row.started for row in board.pupils),
        "active": sum(row.is_active for row in board.pupils),
        "percent_shown": 100 * sum(row.shown for row in board.pupils) // (cells or 1),
    }


def _cells(board: Board, row: Row, labels: dict[str, SafeString]) -> SafeString:
    """Not in the template, where 1,400 cells would take most of the page's time."""
    url, pupil = row.work.get_absolute_url(), row.pupil.pk
    return mark_safe(
        "".join(
            f'<td><a id="c{pupil}-{column.id}" class="cell {cell.state}" tabindex="-1" '
            f'href="{url}?subtopic={column.id}"><span>{labels[cell.state]}</span></a></td>'
            for column, cell in zip(board.subtopics, row.levels, strict=True)
        )
    )
