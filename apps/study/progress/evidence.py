"""The words that prove one claim of the mastery map."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404

from apps.projects.models import Project
from apps.sessions.models import Turn
from apps.study.models import PASSED, PracticeAnswer, Review
from apps.study.progress import mastery
from apps.study.progress.lessons import attempts

_LATEST = 5


@dataclass(frozen=True)
class Evidence:
    """The latest answers behind each level of a claim, and how many there are in all."""

    claim: mastery.Claim
    counts: dict[str, int]
    retained: list[Review]
    shown: list[Turn]
    turns: list[Turn]
    reviews: list[Review]
    test_answers: list[PracticeAnswer]


def evidence_for(project: Project, subtopic: str) -> Evidence:
    claims = mastery.mastery_map(project)
    claim = next((c for c in claims if c.subtopic.casefold() == subtopic.casefold()), None)
    if claim is None:
        raise Http404
    retried = Turn.objects.filter(user_message=OuterRef("user_message"), pk__gt=OuterRef("pk"))
    turns, reviews, test_answers, cards = (
        rows.filter(subtopic__in=claim.spellings)
        for rows in (
            attempts(project.pk).filter(~Exists(retried)).select_related("user_message"),
            mastery.rated_reviews(project),
            mastery.graded_answers(project),
            mastery.active_cards(project),
        )
    )
    shown, retained = turns.filter(mastery.SHOWN), reviews.filter(PASSED)
    counts = {
        "attempts": turns.count() + reviews.count() + test_answers.count(),
        "shown": shown.count(),
        "retained": retained.count(),
        "cards": cards.count(),
    }
    return Evidence(
        claim,
        counts,
        retained=_latest(retained),
        shown=_latest(shown),
        turns=_latest(turns.exclude(mastery.SHOWN)),
        reviews=_latest(reviews.exclude(PASSED)),
        test_answers=_latest(test_answers),
    )


def _latest(rows: QuerySet[Any]) -> list[Any]:
    return list(rows.order_by("-pk")[:_LATEST])
