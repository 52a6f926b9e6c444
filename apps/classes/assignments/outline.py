"""The teacher's syllabus in the pupils' projects, in a few queries for a whole class."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

from django.db.models import TextField, Value
from django.db.models.functions import Cast, Concat

from apps.classes.models import Work
from apps.projects.models import TITLE_LENGTH, Project, Subtopic
from apps.projects.signals import syllabus_changed
from apps.projects.syllabus import key_of

_COPIED = ("title", "key", "listed", "position", "provisional")


def copy_subtopics(
    works: Sequence[Work], wanted: list[list[Any]], in_lesson: Sequence[Project]
) -> None:
    rows: dict[int, list[Subtopic]] = defaultdict(list)
    for row in Subtopic.objects.filter(project__in=[work.project_id for work in works]):
        rows[row.project_id].append(row)
    stored = [row for own in rows.values() for row in own]
    before = {row.pk: _state(row) for row in stored}
    copies = [_arrange(work, rows[work.project_id], wanted) for work in works]

    changes: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for row in stored:
        if _state(row) != before[row.pk]:
            changes[_state(row)].append(row.pk)
    # Two rows may exchange titles, so each first gives up its key for one that no title has.
    renamed = [row.pk for row in stored if row.key != before[row.pk][1]]
    Subtopic.objects.filter(pk__in=renamed).update(
        key=Concat(Value("\n"), Cast("pk", TextField()), output_field=TextField())
    )
    for state, ids in changes.items():
        Subtopic.objects.filter(pk__in=ids).update(**dict(zip(_COPIED, state, strict=True)))
    Subtopic.objects.bulk_create(row for each in copies for row in each.values() if not row.pk)

    for work, each in zip(works, copies, strict=True):
        work.subtopics = {source: row.pk for source, row in each.items()}
    Work.objects.bulk_update(works, ["subtopics"])
    for project in in_lesson:
        removed = [row.pk for row in rows[project.pk] if before[row.pk][2] and not row.listed]
        syllabus_changed.send(Project, project=project, removed=removed)


def _state(row: Subtopic) -> tuple[Any, ...]:
    return tuple(getattr(row, name) for name in _COPIED)


def _arrange(work: Work, rows: list[Subtopic], wanted: list[list[Any]]) -> dict[str, Subtopic]:
    """Change one pupil's rows in memory: the teacher's come first, then the pupil's own."""
    by_id = {row.pk: row for row in rows}
    linked = {source: by_id[pk] for source, pk in work.subtopics.items() if pk in by_id}
    copies = {str(pk): linked.pop(str(pk), None) for pk, _title in wanted}
    for row in linked.values():  # the teacher removed these; they keep the work done on them
        row.listed, row.position = False, 0
    taken = {row.pk for row in copies.values() if row}
    own = {row.key: row for row in rows if row.pk not in taken}

    arranged: dict[str, Subtopic] = {}
    for position, (pk, title) in enumerate(wanted):
        key = key_of(title)
        row = copies[str(pk)] or own.pop(key, None) or Subtopic(project_id=work.project_id)
        row.title, row.key, row.position = title, key, position
        row.listed, row.provisional = True, False
        arranged[str(pk)] = row

    keys = {row.key for row in arranged.values()}
    for row in own.values():
        if row.key in keys:  # the teacher renamed a subtopic to the title of one of the pupil's
            titles = (f"{row.title[: TITLE_LENGTH - 8]} ({number})" for number in count(2))
            row.title = next(t for t in titles if key_of(t) not in keys and key_of(t) not in own)
            row.key = key_of(row.title)
            keys.add(row.key)
    for position, row in enumerate((row for row in own.values() if row.listed), len(wanted)):
        row.position = position
    return arranged
