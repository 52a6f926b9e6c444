from django.db.models import Count, Q
from django.http import FileResponse
from django.utils.translation import gettext as _

from apps.classes.access import attempts_in
from apps.classes.board.grid import Cell, board_of, works_in
from apps.classes.models import Assignment
from apps.core.downloads import csv_download, file_name
from apps.projects.models import Attempt, Level


def label_of(cell: Cell) -> str:
    return _("Needs work") if cell.needs_work else str(Level(cell.level).label)


def marks_download(assignment: Assignment) -> FileResponse:
    board = board_of(assignment)
    checked = attempts_in(works_in(assignment)).exclude(outcome=Attempt.Outcome.UNCHECKED)
    counts = checked.values_list("subtopic__project").annotate(
        Count("pk"), right=Count("pk", filter=Q(outcome=Attempt.Outcome.RIGHT))
    )
    answers = {project: numbers for project, *numbers in counts}
    header = [_("Name"), _("Username"), _("Subtopics shown"), _("Subtopics"), _("Exercises done")]
    header += [_("Checked answers"), _("Right answers")]
    rows = [
        [
            *(row.pupil.name, row.pupil.username, row.shown, len(row.levels), row.exercises_done),
            *answers.get(row.work.project_id, (0, 0)),
            *map(label_of, row.levels),
        ]
        for row in board.pupils
    ]
    name = file_name(f"{assignment.school_class.name} {assignment.title}", "csv")
    return csv_download([header + [column.title for column in board.subtopics], *rows], name)
