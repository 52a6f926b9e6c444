"""The mastery map: what a learner has shown of each subtopic."""

from dataclasses import dataclass, field
from typing import Any

from django.db import connection, models
from django.db.models import Max, Q, QuerySet
from django.utils.translation import pgettext_lazy

from apps.projects.models import Project
from apps.study.models import FORGOTTEN, PASSED, Card, PracticeAnswer, Review
from apps.study.progress.lessons import attempts

SHOWN = ~Q(evidence="")
# GROUP BY would read every row. This hops through an index from one subtopic to the next.
_LATEST_BY_SUBTOPIC = """
    WITH RECURSIVE titles(title) AS (
        SELECT MIN(subtopic) FROM ({rows}) r
        UNION ALL
        SELECT (SELECT MIN(subtopic) FROM ({rows}) r WHERE subtopic > title)
        FROM titles WHERE title IS NOT NULL)
    SELECT title, (SELECT MAX(id) FROM ({rows}) r WHERE subtopic = title)
    FROM titles WHERE title IS NOT NULL
"""


class Level(models.TextChoices):
    NEW = "new", pgettext_lazy("mastery", "Not started")
    PRACTISED = "practised", pgettext_lazy("mastery", "Practised")
    SHOWN = "shown", pgettext_lazy("mastery", "Shown")
    RETAINED = "retained", pgettext_lazy("mastery", "Retained")


@dataclass
class Claim:
    subtopic: str  # empty for work that belongs to none
    spellings: set[str] = field(default_factory=set)
    latest: dict[str, int] = field(default_factory=dict)  # by kind of row; ids run in time order

    @property
    def level(self) -> Level:
        if "passed" in self.latest:
            return Level.RETAINED
        if "shown" in self.latest:
            return Level.SHOWN
        return Level.PRACTISED if self.latest.keys() & {"turn", "test", "review"} else Level.NEW

    @property
    def height(self) -> int:
        return list(Level).index(self.level)

    @property
    def slipping(self) -> bool:
        """Shown or retained once, but its latest delayed review was missed."""
        missed = self.latest.get("forgotten", 0) > self.latest.get("passed", 0)
        return missed and self.level in (Level.SHOWN, Level.RETAINED)


def mastery_map(project: Project) -> list[Claim]:
    """The syllabus in order, then whatever else was studied."""
    reviews = Review.objects.filter(project=project)
    kinds = {
        "listed": project.subtopics.values_list("title", "pk"),
        "turn": _grouped(attempts(project.pk)),
        "shown": _grouped(attempts(project.pk).filter(SHOWN)),
        "card": _hopped(active_cards(project)),
        "test": _grouped(graded_answers(project)),
        "review": _hopped(rated_reviews(project)),
        "passed": _hopped(reviews.filter(PASSED)),
        "forgotten": _hopped(reviews.filter(FORGOTTEN)),
    }
    claims: dict[str, Claim] = {}
    for kind, rows in kinds.items():
        for title, latest in rows:
            claim = claims.setdefault(title.casefold(), Claim(title))
            claim.spellings.add(title)
            claim.latest[kind] = max(latest, claim.latest.get(kind, 0))
    return sorted(claims.values(), key=lambda claim: not claim.subtopic)


def _grouped(rows: QuerySet[Any]) -> Any:
    return rows.values_list("subtopic").annotate(Max("pk")).order_by("subtopic")


def _hopped(rows: QuerySet[Any]) -> Any:
    """The same for cards and reviews, which come by the thousand and have an index for it."""
    sql, params = rows.values("subtopic", "id").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_LATEST_BY_SUBTOPIC.format(rows=sql), params * 3)
        return cursor.fetchall()


def active_cards(project: Project) -> QuerySet[Card]:
    return project.cards.filter(status=Card.Status.ACTIVE)


def rated_reviews(project: Project) -> QuerySet[Review]:
    return Review.objects.filter(project=project, rating__isnull=False)


def graded_answers(project: Project) -> QuerySet[PracticeAnswer]:
    graded = PracticeAnswer.objects.filter(project=project, test__graded_at__isnull=False)
    return graded.exclude(answer="")


def tally(claims: list[Claim]) -> list[tuple[Level, int]]:
    return [(level, sum(claim.level == level for claim in claims)) for level in Level]
