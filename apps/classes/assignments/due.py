"""A pupil's assignments, with how far they have come."""

from dataclasses import dataclass
from datetime import date

from apps.accounts.models import User
from apps.classes.access import works_of
from apps.classes.models import Practice, Work
from apps.projects.models import Exercise, Level, Subtopic

MET = (Level.SHOWN, Level.RETAINED)


@dataclass(frozen=True)
class Task:
    work: Work
    shown: int
    exercises_left: int

    @property
    def total(self) -> int:
        return len(self.work.subtopics)

    @property
    def is_done(self) -> bool:
        has_content = self.total or self.work.exercises
        return bool(has_content) and self.shown == self.total and not self.exercises_left


def tasks_of(pupil: User) -> list[Task]:
    """The soonest due first."""
    works = list(works_of(pupil).select_related("assignment__school_class", "note_by"))
    if not works:
        return []
    projects = [work.project_id for work in works]
    met = Subtopic.objects.filter(project__in=projects, level__in=MET, needs_work=False)
    shown = set(met.values_list("pk", flat=True))
    to_do = set(
        Exercise.objects.filter(project__in=projects, done=False).values_list("pk", flat=True)
    )
    exercises = {work.pk: set(work.exercises.values()) for work in works}
    for practice in Practice.objects.filter(work__in=works):
        exercises[practice.work_id].update(practice.exercise_ids)
    works.sort(key=lambda work: (work.assignment.due_on or date.max, -work.pk))
    return [
        Task(work, len(shown & set(work.subtopics.values())), len(to_do & exercises[work.pk]))
        for work in works
    ]
