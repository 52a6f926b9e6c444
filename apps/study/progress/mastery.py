"""The mastery map: what a learner has shown of each subtopic, and the words that prove it."""

from dataclasses import dataclass, field
from typing import Any

from django.db import models
from django.db.models import Count, Max, Q, QuerySet
from django.utils.translation import pgettext_lazy

from apps.projects.models import Project
from apps.sessions.models import Turn
from apps.study.models import Card, PracticeAnswer, Review
from apps.study.progress.lessons import attempts
from apps.study.reviews.schedule import Rating

# "correct" comes only from rules or a real model, so a self-graded answer never passes.
PASSED = Q(delayed=True, verdict=Review.Verdict.CORRECT, rating__gt=Rating.AGAIN)
_FORGOTTEN = Q(delayed=True) & (Q(rating=Rating.AGAIN) | Q(verdict=Review.Verdict.WRONG))
_SHOWN = ~Q(evidence="")
_LATEST = 5


class Level(models.TextChoices):
    NEW = "new", pgettext_lazy("mastery", "Not started")
    PRACTISED = "practised", pgettext_lazy("mastery", "Practised")
    SHOWN = "shown", pgettext_lazy("mastery", "Shown")
    RETAINED = "retained", pgettext_lazy("mastery", "Retained")


@dataclass
class Claim:
    subtopic: str  # empty for work that belongs to none
    spellings: set[str] = field(default_factory=set)
    attempts: int = 0
    shown: int = 0
    retained: int = 0
    cards: int = 0
    last_passed: int = 0  # the ids of reviews, which run in time order
    last_forgotten: int = 0

    @property
    def level(self) -> Level:
        if self.retained:
            return Level.RETAINED
        if self.shown:
            return Level.SHOWN
        return Level.PRACTISED if self.attempts else Level.NEW

    @property
    def height(self) -> int:
        return list(Level).index(self.level)

    @property
    def slipping(self) -> bool:
        """Shown or retained once, but its latest delayed review was missed."""
        return bool(self.shown or self.retained) and self.last_forgotten > self.last_passed


@dataclass(frozen=True)
class Evidence:
    """The latest answers behind each level of a claim."""

    retained: list[Review]
    shown: list[Turn]
    turns: list[Turn]
    reviews: list[Review]
    test_answers: list[PracticeAnswer]


def mastery_map(project: Project) -> list[Claim]:
    """The syllabus in order, then whatever else was studied."""
    claims: dict[str, Claim] = {}
    for rows in _tallies(project):
        for row in rows:
            title = row.pop("subtopic")
            claim = claims.setdefault(title.casefold(), Claim(title))
            claim.spellings.add(title)
            for name, number in row.items():
                merged = max if name.startswith("last_") else sum
                setattr(claim, name, merged([getattr(claim, name), number or 0]))
    return sorted(claims.values(), key=lambda claim: not claim.subtopic)


def _tallies(project: Project) -> list[Any]:
    every = Count("pk")
    return [
        [{"subtopic": title} for title in project.subtopics.values_list("title", flat=True)],
        _by_subtopic(attempts(project.pk), attempts=every, shown=Count("pk", filter=_SHOWN)),
        _by_subtopic(project.cards.filter(status=Card.Status.ACTIVE), cards=every),
        _by_subtopic(_test_answers(project), attempts=every),
        _by_subtopic(
            _reviews(project),
            attempts=every,
            retained=Count("pk", filter=PASSED),
            last_passed=Max("pk", filter=PASSED),
            last_forgotten=Max("pk", filter=_FORGOTTEN),
        ),
    ]


def _by_subtopic(rows: QuerySet[Any], **numbers: Any) -> Any:
    return rows.values("subtopic").annotate(**numbers).order_by("subtopic")


def _reviews(project: Project) -> QuerySet[Review]:
    return Review.objects.filter(project=project, rating__isnull=False)


def _test_answers(project: Project) -> QuerySet[PracticeAnswer]:
    graded = PracticeAnswer.objects.filter(project=project, test__graded_at__isnull=False)
    return graded.exclude(answer="")


def claim_about(project: Project, subtopic: str) -> Claim | None:
    same = (c for c in mastery_map(project) if c.subtopic.casefold() == subtopic.casefold())
    return next(same, None)


def evidence_for(project: Project, claim: Claim) -> Evidence:
    def latest(rows: QuerySet[Any]) -> list[Any]:
        return list(rows.filter(subtopic__in=claim.spellings).order_by("-pk")[:_LATEST])

    turns = attempts(project.pk).select_related("user_message")
    return Evidence(
        retained=latest(_reviews(project).filter(PASSED)),
        shown=latest(turns.filter(_SHOWN)),
        turns=latest(turns.exclude(_SHOWN)),
        reviews=latest(_reviews(project).exclude(PASSED)),
        test_answers=latest(_test_answers(project)),
    )


def tally(claims: list[Claim]) -> list[tuple[Level, int]]:
    return [(level, sum(claim.level == level for claim in claims)) for level in Level]
