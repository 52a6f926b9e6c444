"""A project's ordered list of subtopics."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.projects.models import TITLE_LENGTH, Project, Subtopic

MAX_SUBTOPICS = 100


@transaction.atomic
def replace_syllabus(project: Project, titles: Iterable[str]) -> list[Subtopic]:
    """Blank and repeated titles are dropped. A subtopic that stays keeps its progress."""
    wanted: dict[str, str] = {}
    for title in titles:
        if title := " ".join(title.split()):
            wanted.setdefault(title.casefold(), title)
    if len(wanted) > MAX_SUBTOPICS or any(len(title) > TITLE_LENGTH for title in wanted.values()):
        detail = _("A syllabus has at most %(count)s subtopics of %(length)s characters each.")
        raise AppError("invalid", detail % {"count": MAX_SUBTOPICS, "length": TITLE_LENGTH})
    Project.objects.select_for_update().get(pk=project.pk)
    covered = {old.title.casefold(): old.covered_at for old in project.subtopics.all()}
    project.subtopics.all().delete()
    return Subtopic.objects.bulk_create(
        Subtopic(project=project, title=title, position=position, covered_at=covered.get(key))
        for position, (key, title) in enumerate(wanted.items())
    )


def uncovered(project_id: int) -> QuerySet[Subtopic]:
    return Subtopic.objects.filter(project=project_id, covered_at=None)


def next_subtopic(project_id: int, after: str = "") -> str:
    """The first that is not covered yet, other than `after`; empty if there is none."""
    titles = uncovered(project_id).values_list("title", flat=True)
    return next((title for title in titles if title.casefold() != after.casefold()), "")


def mark_covered(project_id: int, title: str) -> None:
    same = [row.pk for row in uncovered(project_id) if row.title.casefold() == title.casefold()]
    Subtopic.objects.filter(pk__in=same).update(covered_at=timezone.now())
