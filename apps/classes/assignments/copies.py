"""Bringing the pupils' projects in line with the teacher's, many at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count

from apps.classes.access import open_works
from apps.classes.assignments.outline import copy_subtopics
from apps.classes.models import Work
from apps.materials.models import Document, Material
from apps.materials.sharing import share_materials
from apps.projects.models import Attempt, Exercise, Project
from apps.projects.signals import exercises_changed, project_changed
from apps.projects.syllabus import listed
from apps.sessions.models import Session

FIELDS = ("topic", "goal", "lang", "learning_language", "tutor_note")


@dataclass(frozen=True)
class Content:
    """What pupils get of a project. It is stored, so that it outlives its source."""

    fields: dict[str, str] = field(default_factory=dict)
    subtopics: list[list[Any]] = field(default_factory=list)  # id, title
    exercises: list[list[Any]] = field(default_factory=list)  # id, sheet, text
    materials: list[str] = field(default_factory=list)  # digests


def content_of(source: Project) -> Content:
    return Content(
        {name: getattr(source, name) for name in FIELDS},
        [list(row) for row in listed(source.pk).values_list("pk", "title")],
        [list(row) for row in source.exercises.values_list("pk", "sheet", "text")],
        sorted(source.materials.values_list("document__digest", flat=True)),
    )


def update_copies(
    works: Sequence[Work], source: Project | None, old: Content, new: Content
) -> None:
    """Apply what differs between `old` and `new`. What a pupil added or answered stays."""
    if not works:
        return
    rows = Project.objects.filter(pk__in=[work.project_id for work in works])
    projects = {project.pk: project for project in rows.select_for_update().order_by("pk")}
    # The signals only move open lessons, so the other projects are spared them.
    lessons = Session.objects.filter(project__in=list(projects), ended_at=None)
    in_lesson = [projects[pk] for pk in set(lessons.values_list("project", flat=True))]

    if changed := {name: text for name, text in new.fields.items() if old.fields.get(name) != text}:
        rows.update(**changed)
        for project in in_lesson:
            vars(project).update(changed)
            project_changed.send(Project, project=project, fields=set(changed))
    if new.subtopics != old.subtopics:
        copy_subtopics(works, new.subtopics, in_lesson)
    if new.exercises != old.exercises:
        _copy_exercises(works, new.exercises)
        for project in in_lesson:
            exercises_changed.send(Project, project=project)
    if new.materials != old.materials:
        _remove_materials(works, new.materials)
    if added := set(new.materials) - set(old.materials):
        if source:
            share_materials(source, list(projects.values()))
        else:
            _share_from_classmates(works[0].assignment_id, added, list(projects.values()))


def _share_from_classmates(assignment_id: int, digests: set[str], projects: list[Project]) -> None:
    """The teacher's project is gone, but the pupils' copies still hold its documents."""
    classmates = open_works().filter(assignment=assignment_id).values("project")
    held = Material.objects.filter(project__in=classmates, document__digest__in=digests)
    # Locked, so that none of them is deleted with its last material meanwhile.
    documents = Document.objects.filter(pk__in=held.values("document")).order_by("pk")
    # A private document that only one pupil holds may have been read on that pupil's own key.
    holders = Document.objects.filter(pk__in=documents, is_private=True).annotate(
        count=Count("materials__owner", distinct=True)
    )
    documents = documents.exclude(pk__in=list(holders.filter(count=1).values_list("pk", flat=True)))
    locked = list(documents.select_for_update(no_key=True).values_list("pk", flat=True))
    rows = held.filter(document__in=locked).order_by("-pk")
    oldest = {
        digest: (document, title)
        for digest, document, title in rows.values_list("document__digest", "document", "title")
    }
    had = set(held.values_list("project", "document__digest"))
    Material.objects.bulk_create(
        Material(owner_id=project.owner_id, project=project, document_id=document, title=title)
        for digest, (document, title) in oldest.items()
        for project in projects
        if (project.pk, digest) not in had
    )


def _remove_materials(works: Sequence[Work], wanted: list[str]) -> None:
    """Each work has its own list, since one that had ended has missed the edits meanwhile."""
    holders: dict[str, list[int]] = defaultdict(list)
    for work in works:
        for digest in set(work.materials).difference(wanted):
            holders[digest].append(work.project_id)
    for digest, project_ids in holders.items():
        Material.objects.filter(project__in=project_ids, document__digest=digest).delete()
    Work.objects.filter(pk__in=[work.pk for work in works]).update(materials=wanted)


def _copy_exercises(works: Sequence[Work], wanted: list[list[Any]]) -> None:
    own: dict[int, dict[int, Exercise]] = defaultdict(dict)
    for row in Exercise.objects.filter(project__in=[work.project_id for work in works]):
        own[row.project_id][row.pk] = row
    reworded: dict[str, list[int]] = defaultdict(list)
    copies: list[dict[str, Exercise]] = []
    dropped: list[int] = []
    for work in works:
        rows = own[work.project_id]
        linked = {source: rows[pk] for source, pk in work.exercises.items() if pk in rows}
        # The pupil may have sheets of their own, so their numbers differ from the teacher's.
        sheets = {sheet: linked[str(pk)].sheet for pk, sheet, _text in wanted if str(pk) in linked}
        last_sheet = max((row.sheet for row in rows.values()), default=0)
        copies.append({})
        for pk, sheet, text in wanted:
            if sheet not in sheets:
                sheets[sheet] = last_sheet = last_sheet + 1
            new = Exercise(project_id=work.project_id, sheet=sheets[sheet], text=text)
            copies[-1][str(pk)] = copy = linked.pop(str(pk), new)
            if copy.text != text:
                reworded[text].append(copy.pk)
        dropped += [row.pk for row in linked.values()]

    Exercise.objects.bulk_create(row for each in copies for row in each.values() if not row.pk)
    for text, ids in reworded.items():
        Exercise.objects.filter(pk__in=ids).update(text=text)
    if dropped:
        answers = Attempt.objects.filter(
            subtopic__project__in=list(own), origin=Attempt.Origin.LESSON
        )
        tried = set(answers.values_list("task", flat=True))
        untried = [pk for pk in dropped if f"exercise:{pk}" not in tried]
        Exercise.objects.filter(pk__in=untried, done=False).delete()
    for work, each in zip(works, copies, strict=True):
        work.exercises = {source: row.pk for source, row in each.items()}
    Work.objects.bulk_update(works, ["exercises"])
