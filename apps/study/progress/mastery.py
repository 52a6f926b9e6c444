"""The mastery map: the subtopics that a learner has to study or has worked on."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.projects.models import Attempt, Level, Project, Subtopic
from apps.study.models import Card

NEEDS_WORK = "needs-work"


def on_the_map() -> QuerySet[Subtopic]:
    """Every syllabus row, and any other subtopic that has attempts or cards in review."""
    cards = Card.objects.filter(subtopic=OuterRef("pk"), status=Card.Status.ACTIVE)
    return Subtopic.objects.filter(Q(listed=True) | ~Q(level=Level.NEW) | Exists(cards))


def mastery_map(project: Project) -> list[Subtopic]:
    """The syllabus in order, then whatever else was studied, then the work on no subtopic."""
    return sorted(on_the_map().filter(project=project), key=lambda row: not row.title)


def label_of(subtopic: Subtopic) -> str:
    """The flag is shown in place of the level."""
    return _label(_standing(subtopic.level, subtopic.needs_work))


def legend() -> list[tuple[Subtopic, str]]:
    """An unsaved example of each standing, and what it means."""
    return [
        (Subtopic(level=Level.PRACTISED), _("You tried it.")),
        (Subtopic(level=Level.SHOWN), _("You solved two different tasks without help.")),
        (Subtopic(level=Level.RETAINED), _("Your checked reviews were right a day or more later.")),
        (Subtopic(needs_work=True), _("Most of your latest answers were not right.")),
    ]


def tallies(projects: Iterable[Project]) -> dict[Project, list[tuple[str, str, int]]]:
    """For each project, how many subtopics stand where: (name, label, count), the best first."""
    rows = on_the_map().filter(project__in=[project.pk for project in projects])
    counted = Counter(
        (project_id, _standing(level, flagged))
        for project_id, level, flagged in rows.values_list("project", "level", "needs_work")
    )
    names = [Level.RETAINED, Level.SHOWN, Level.PRACTISED, NEEDS_WORK, Level.NEW]
    return {p: [(name, _label(name), counted[p.pk, name]) for name in names] for p in projects}


def slipping(project: Project) -> set[int]:
    """The ids of the shown or retained subtopics whose latest delayed review was missed."""
    reviews = Attempt.objects.filter(subtopic=OuterRef("pk"), latest_review=True)
    latest = Subquery(reviews.order_by("-created_at", "-pk").values("outcome")[:1])
    proven = project.subtopics.filter(level__in=[Level.SHOWN, Level.RETAINED])
    missed = proven.alias(latest=latest).filter(latest=Attempt.Outcome.WRONG)
    return set(missed.values_list("pk", flat=True))


def _standing(level: str, needs_work: bool) -> str:
    return NEEDS_WORK if needs_work else level


def _label(standing: str) -> str:
    if standing == NEEDS_WORK:
        return pgettext("mastery", "Needs work")
    return str(Level(standing).label)
