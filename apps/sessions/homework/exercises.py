"""A project's exercises: which comes next, and the learner's corrections to the list."""

import re
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.projects.models import Exercise, Project
from apps.projects.signals import exercises_changed

MAX_PER_SHEET, MAX_LENGTH = 60, 2000
# "1." and "2)" and "a)" at a line's start, but not the "3." of "3.5 + 1".
_MARKER = re.compile(r"^[ \t]*(?:\(?(?P<number>\d{1,3})[.)]|\(?(?P<letter>[a-z])\)|•)[ \t]+", re.M)


def sheet_of(exercise: Exercise) -> list[Exercise]:
    return list(Exercise.objects.filter(project=exercise.project_id, sheet=exercise.sheet))


def to_do(project: Project) -> QuerySet[Exercise]:
    """The newest sheet's come first."""
    return Exercise.objects.filter(project=project, done=False).order_by("-sheet", "pk")


def first_to_do(project: Project) -> Exercise:
    if exercise := to_do(project).first():
        return exercise
    raise Conflict("no_exercises", _("This project has no exercise left to do. Add some first."))


def following(sheet: Sequence[Exercise], current: Exercise | None) -> Exercise | None:
    """The next one still to do, and after the last, those that were left for later."""
    others = [row for row in sheet if not row.done and row != current]
    later = [row for row in others if current and row.pk > current.pk]
    return next(iter(later or others), None)


def split_typed(text: str) -> list[str]:
    """By the learner's own numbers or letters, else by paragraph, else by line.

    An instruction above the numbered ones goes in front of each, so that each stands alone.
    """
    text = text.replace("\r\n", "\n").strip()
    markers = list(_MARKER.finditer(text))
    if not markers:
        parts = re.split(r"\n\s*\n", text)
        return [
            part.strip() for part in (parts if len(parts) > 1 else text.split("\n")) if part.strip()
        ]
    found, heading, stem = [], text[: markers[0].start()].strip(), ""
    for marker, after in zip(markers, [*markers[1:], None], strict=True):
        body = text[marker.end() : after.start() if after else None].strip()
        if marker["number"] and after and after["letter"]:
            stem = body  # it introduces its lettered parts
            continue
        stem = stem if marker["letter"] else ""
        if body:
            found.append("\n".join(filter(None, [heading, stem, body])))
    return found


def check_limits(texts: Sequence[str]) -> None:
    if not texts:
        raise AppError(
            "no_exercises", _("No exercise was found. Try a sharper photo, or type them.")
        )
    if len(texts) > MAX_PER_SHEET or any(len(text) > MAX_LENGTH for text in texts):
        detail = _(
            "Add at most %(count)s exercises at a time, of up to %(length)s characters each."
        )
        raise AppError(
            "too_many_exercises", detail % {"count": MAX_PER_SHEET, "length": MAX_LENGTH}
        )


@transaction.atomic
def add_sheet(project: Project, texts: Sequence[str]) -> list[Exercise]:
    check_limits(texts)
    Project.objects.select_for_update().get(pk=project.pk)
    sheet = (project.exercises.aggregate(last=Max("sheet"))["last"] or 0) + 1
    rows = Exercise.objects.bulk_create(
        Exercise(project=project, sheet=sheet, text=t) for t in texts
    )
    exercises_changed.send(Project, project=project)
    return rows


@transaction.atomic
def add_beside(other: Exercise, text: str) -> Exercise:
    """At the end of the other one's sheet."""
    check_limits([*(row.text for row in sheet_of(other)), text])
    exercise = other.project.exercises.create(sheet=other.sheet, text=text)
    exercises_changed.send(Project, project=other.project)
    return exercise


@transaction.atomic
def reword(exercise: Exercise, text: str) -> Exercise:
    if text != exercise.text:
        exercise.text = text
        exercise.save(update_fields=["text"])
        exercises_changed.send(Project, project=exercise.project, altered=exercise.pk)
    return exercise


@transaction.atomic
def delete_exercise(exercise: Exercise) -> None:
    pk = exercise.pk
    exercise.delete()
    exercises_changed.send(Project, project=exercise.project, altered=pk)
