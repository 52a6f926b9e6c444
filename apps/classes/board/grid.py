"""The board: pupils by subtopics, and who needs help. Its queries do not grow with the class."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.accounts.models import User
from apps.classes.access import attempts_in, open_works
from apps.classes.assignments.due import MET
from apps.classes.models import Assignment, Work
from apps.core.text import fold
from apps.projects.models import Attempt, Exercise, Level, Subtopic
from apps.sessions.models import Message, Session

MISSES_TO_HELP = 3
DUE_SOON_DAYS = 2
ACTIVE_FOR = timedelta(minutes=5)
MISSED = (Attempt.Outcome.WRONG, Attempt.Outcome.PARTLY)
_URGENCY = ("misses", "needs_work", "not_started")


class Column(NamedTuple):
    id: int  # of the teacher's subtopic
    title: str


class Cell(NamedTuple):
    level: str = Level.NEW.value
    needs_work: bool = False

    @property
    def state(self) -> str:
        return "needs-work" if self.needs_work else self.level


class Reason(NamedTuple):
    kind: str  # one of _URGENCY
    subtopic: str = ""
    misses: int = 0


@dataclass
class Row:
    work: Work
    pupil: User
    levels: list[Cell]
    started: bool
    is_active: bool
    exercises_done: int
    reasons: list[Reason] = field(default_factory=list)

    @property
    def needs_help(self) -> bool:
        return bool(self.reasons)

    @property
    def shown(self) -> int:
        return sum(cell.level in MET and not cell.needs_work for cell in self.levels)


@dataclass
class Board:
    assignment: Assignment
    subtopics: list[Column]
    pupils: list[Row]

    @property
    def needing_help(self) -> list[Row]:
        rows = (row for row in self.pupils if row.reasons)
        return sorted(rows, key=lambda row: _URGENCY.index(row.reasons[0].kind))

    @property
    def exercise_count(self) -> int:
        return len(self.assignment.content["exercises"])


def works_in(assignment: Assignment) -> QuerySet[Work]:
    return open_works().filter(assignment=assignment)


def board_of(assignment: Assignment) -> Board:
    works = works_in(assignment)
    projects = works.values("project")
    columns = [Column(*each) for each in assignment.content["subtopics"]]
    written = Message.objects.filter(session__project=OuterRef("project"), role=Message.Role.USER)
    recent = Session.objects.filter(
        project=OuterRef("project"), ended_at=None, updated_at__gt=timezone.now() - ACTIVE_FOR
    )
    pupils = list(
        works.select_related("pupil").annotate(wrote=Exists(written), busy=Exists(recent))
    )
    # The title of a pupil's own subtopic may come from a past chat.
    assigned = {pk for work in pupils for pk in work.subtopics.values()}
    cells: dict[int, Cell] = {}
    reasons, answered = _repeated_misses(works), set()
    touched = Subtopic.objects.filter(project__in=projects).exclude(level=Level.NEW)
    fields = ("pk", "project", "title", "level", "needs_work")
    for pk, project, title, level, needs_work in touched.order_by("position").values_list(*fields):
        cells[pk] = Cell(level, needs_work)
        answered.add(project)
        if needs_work and pk in assigned and all(r.subtopic != title for r in reasons[project]):
            reasons[project].append(Reason("needs_work", title))
    solved = Exercise.objects.filter(project__in=projects, done=True)
    done = set(solved.values_list("pk", flat=True))

    days_left = assignment.days_left
    is_due_soon = days_left is not None and days_left <= DUE_SOON_DAYS
    keys, empty, rows = [str(column.id) for column in columns], Cell(), []
    for work in pupils:
        row = Row(
            work,
            work.pupil,
            [cells.get(work.subtopics.get(key), empty) for key in keys],
            started=work.wrote or work.project_id in answered,
            is_active=work.busy,
            exercises_done=len(done.intersection(work.exercises.values())),
            reasons=reasons[work.project_id],
        )
        if is_due_soon and not row.started:
            row.reasons.append(Reason("not_started"))
        rows.append(row)
    return Board(assignment, columns, sorted(rows, key=lambda row: fold(row.pupil.name)))


def _repeated_misses(works: QuerySet[Work]) -> dict[int, list[Reason]]:
    """By project: the misses since the pupil was last right there, unless they have moved on.

    Help does not matter, since the tutor shows the way after three misses.
    """
    later = Attempt.objects.filter(pk__gt=OuterRef("pk"))
    right_here = later.filter(subtopic=OuterRef("subtopic"), outcome=Attempt.Outcome.RIGHT)
    misses = dict(
        attempts_in(works)
        .filter(~Exists(right_here), outcome__in=MISSED)
        .values("subtopic__project", "task")
        .annotate(misses=Count("pk"), last=Max("pk"))
        .filter(misses__gte=MISSES_TO_HELP)
        .values_list("last", "misses")
    )
    # The evaluator may credit the answers to one task to several subtopics.
    solved = Q(task=OuterRef("task"), outcome=Attempt.Outcome.RIGHT)
    elsewhere = Q(origin=Attempt.Origin.LESSON) & ~Q(subtopic=OuterRef("subtopic"))
    moved_on = later.filter(
        solved | (elsewhere & ~Q(task=OuterRef("task"))),
        subtopic__project=OuterRef("subtopic__project"),
    )
    # With no id at all Django would skip the query, and the count of them would vary.
    unsettled = Attempt.objects.filter(~Exists(moved_on), pk__in=[0, *misses]).order_by("-pk")
    reasons: dict[int, list[Reason]] = defaultdict(list)
    for pk, project, title in unsettled.values_list("pk", "subtopic__project", "subtopic__title"):
        if not any(reason.subtopic == title for reason in reasons[project]):
            reasons[project].append(Reason("misses", title, misses[pk]))
    return reasons
