import io
from typing import Any

from django.db.models import Count, Q
from django.http import FileResponse
from django.utils.translation import gettext as _

from apps.classes.access import attempts_in
from apps.classes.board.grid import Cell, board_of, works_in
from apps.classes.models import Assignment
from apps.core.downloads import csv_download, file_name
from apps.projects.models import Attempt, Level

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_COLUMN_WIDTH = 22  # characters


def label_of(cell: Cell) -> str:
    return _("Needs work") if cell.needs_work else str(Level(cell.level).label)


def marks_as_csv(assignment: Assignment) -> FileResponse:
    return csv_download(_table(assignment), _file_name(assignment, "csv"))


def marks_as_workbook(assignment: Assignment) -> FileResponse:
    """For people: where Excel splits a CSV file depends on the computer's region."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.freeze_panes = "B2"
    for number, row in enumerate(_table(assignment), 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, str):
                cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub("", value))
                cell.data_type, cell.quotePrefix = "s", True  # never a formula
            else:
                sheet.cell(number, column, value)
    for heading in sheet[1]:
        sheet.column_dimensions[heading.column_letter].width = _COLUMN_WIDTH
    book.save(file := io.BytesIO())
    file.seek(0)
    name = _file_name(assignment, "xlsx")
    return FileResponse(file, as_attachment=True, filename=name, content_type=WORKBOOK)


def _file_name(assignment: Assignment, extension: str) -> str:
    return file_name(f"{assignment.school_class.name} {assignment.title}", extension)


def _table(assignment: Assignment) -> list[list[Any]]:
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
    return [header + [column.title for column in board.subtopics], *rows]
