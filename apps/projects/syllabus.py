"""A project's subtopics, and the ordered list of them that is its syllabus."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.projects.models import TITLE_LENGTH, Project, Subtopic
from apps.projects.signals import syllabus_changed

MAX_SUBTOPICS = 100


def clean_title(title: str) -> str:
    return " ".join(title.split())


def key_of(title: str) -> str:
    return clean_title(title).casefold()


def listed(project_id: int) -> QuerySet[Subtopic]:
    """The syllabus, in order."""
    return Subtopic.objects.filter(project=project_id, listed=True)


def uncovered(project_id: int) -> QuerySet[Subtopic]:
    return listed(project_id).filter(covered_at=None)


def subtopic_named(project: Project, title: str) -> Subtopic:
    """The row with this title in any letter case. A new one is not added to the syllabus."""
    return subtopics_named(project, [title])[title]


def subtopics_named(project: Project, titles: Iterable[str]) -> dict[str, Subtopic]:
    """`subtopic_named` for many titles, in at most three queries."""
    cleaned = {title: clean_title(title)[:TITLE_LENGTH].strip() for title in titles}
    rows = Subtopic.objects.filter(project=project)
    if len(cleaned) <= MAX_SUBTOPICS:
        rows = rows.filter(key__in=[key_of(title) for title in cleaned.values()])
    known = {row.key: row for row in rows}
    if new := [title for title in cleaned.values() if key_of(title) not in known]:
        Subtopic.objects.bulk_create(
            (
                Subtopic(project=project, title=t, key=key_of(t), listed=False, position=0)
                for t in new
            ),
            ignore_conflicts=True,
        )
        known = {row.key: row for row in rows.all()}
    return {title: known[key_of(clean)] for title, clean in cleaned.items()}


@transaction.atomic
def replace_syllabus(project: Project, titles: Iterable[str]) -> list[Subtopic]:
    """Blank and repeated titles are dropped. A subtopic that goes keeps its work."""
    wanted: dict[str, str] = {}
    for title in filter(None, map(clean_title, titles)):
        wanted.setdefault(key_of(title), title)
    _check_limits(list(wanted.values()))
    _lock(project)
    rows = subtopics_named(project, wanted.values())
    renamed = [row.pk for title, row in rows.items() if row.title != title]
    for title, row in rows.items():
        row.title, row.provisional = title, False
    return arrange(project, list(rows.values()), renamed)


@transaction.atomic
def add_subtopics(project: Project, titles: Iterable[str]) -> list[Subtopic]:
    """Put those that the syllabus lacks at its end, and return the whole of it."""
    _lock(project)
    rows = list(listed(project.pk))
    known = {row.key for row in rows} | {""}
    new = {key_of(title): clean_title(title) for title in titles if key_of(title) not in known}
    if not new:
        return rows
    _check_limits([*(row.title for row in rows), *new.values()])
    return arrange(project, [*rows, *subtopics_named(project, new.values()).values()])


def add_subtopic(project: Project, title: str) -> Subtopic:
    _check_limits([clean_title(title)])
    return next(row for row in add_subtopics(project, [title]) if row.key == key_of(title))


@transaction.atomic
def change_subtopic(
    subtopic: Subtopic, title: str | None = None, position: int | None = None
) -> Subtopic:
    """Rename it, or move it to this place in the syllabus, counted from 0."""
    project = subtopic.project
    _lock(project)
    subtopic.refresh_from_db()
    old_title = subtopic.title
    if title is not None:
        _rename(subtopic, clean_title(title))
    rows = list(listed(project.pk))
    if position is not None and subtopic.title:
        rows = [row for row in rows if row != subtopic]
        rows.insert(min(position, len(rows)), subtopic)
        _check_limits([row.title for row in rows])
    arrange(project, rows, [subtopic.pk] if subtopic.title != old_title else [])
    return subtopic


@transaction.atomic
def remove_subtopic(subtopic: Subtopic) -> None:
    _lock(subtopic.project)
    arrange(subtopic.project, list(listed(subtopic.project_id).exclude(pk=subtopic.pk)))


@transaction.atomic
def put_first(project: Project, subtopic_ids: Iterable[int]) -> None:
    """Move these to the top of the syllabus. Both parts keep their order."""
    _lock(project)
    first = set(subtopic_ids)
    arrange(project, sorted(listed(project.pk), key=lambda row: row.pk not in first))


@transaction.atomic
def arrange(
    project: Project, rows: Sequence[Subtopic], renamed: Sequence[int] = ()
) -> list[Subtopic]:
    """Make these rows the syllabus. Of the others, those that nothing points to are deleted."""
    others = project.subtopics.exclude(pk__in=[row.pk for row in rows])
    removed = list(others.filter(listed=True).values_list("pk", flat=True))
    others.filter(pk__in=removed).update(listed=False, position=0)
    for position, row in enumerate(rows):
        row.listed, row.position = True, position
    Subtopic.objects.bulk_update(rows, ["title", "provisional", "listed", "position"])
    syllabus_changed.send(Project, project=project, removed=removed, renamed=renamed)
    _unused(project.subtopics.filter(listed=False)).delete()
    return list(rows)


def _rename(subtopic: Subtopic, title: str) -> None:
    _check_limits([title])
    twins = subtopic.project.subtopics.filter(key=key_of(title)).exclude(pk=subtopic.pk)
    _unused(twins.filter(listed=False)).delete()
    if twins.exists():
        detail = _("This project already has a subtopic called “%(title)s”. Choose another title.")
        raise Conflict("duplicate_subtopic", detail % {"title": title})
    subtopic.title, subtopic.key, subtopic.provisional = title, key_of(title), False
    subtopic.save(update_fields=["title", "key", "provisional"])


def _unused(subtopics: QuerySet[Subtopic]) -> QuerySet[Subtopic]:
    for relation in Subtopic._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete:
            rows = relation.related_model._base_manager  # type: ignore[union-attr]
            name = relation.field.name  # type: ignore[union-attr]
            subtopics = subtopics.exclude(Exists(rows.filter(**{name: OuterRef("pk")})))
    return subtopics.filter(covered_at=None)


def _lock(project: Project) -> None:
    Project.objects.select_for_update().get(pk=project.pk)


def _check_limits(titles: Sequence[str]) -> None:
    if not all(titles):
        raise AppError("invalid", _("Give the subtopic a title."))
    if len(titles) > MAX_SUBTOPICS or any(len(title) > TITLE_LENGTH for title in titles):
        detail = _("A syllabus has at most %(count)s subtopics of %(length)s characters each.")
        raise AppError("invalid", detail % {"count": MAX_SUBTOPICS, "length": TITLE_LENGTH})
