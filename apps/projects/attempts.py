"""The learner's record. Every change to it goes through here, so that the levels follow."""

from django.db import transaction
from django.db.models import QuerySet

from apps.projects import levels
from apps.projects.models import Attempt, Subtopic

_JUDGED = ("outcome", "aided", "delayed", "question", "words", "mistakes")


@transaction.atomic(savepoint=False)
def record(attempt: Attempt, may_exist: bool = True) -> None:
    """Store an answer, or its new verdict after an appeal or a rating. A teacher's word stands.

    Without `may_exist`, the caller knows that the answer is new and has just read its subtopic.
    """
    answer = {"origin": attempt.origin, "answer_id": attempt.answer_id}
    if may_exist and (same := Attempt.objects.filter(**answer)).exists():
        same.filter(overruled=False).update(**{name: getattr(attempt, name) for name in _JUDGED})
        attempt = same.get()
    else:
        attempt.save()
    _mark_latest_review(attempt.origin, attempt.origin_id)
    levels.refresh(attempt.subtopic, reviews_changed=may_exist or attempt.delayed)


@transaction.atomic
def overrule(attempt: Attempt, outcome: str) -> None:
    attempt.outcome, attempt.overruled = outcome, True
    if outcome == Attempt.Outcome.RIGHT:
        attempt.mistakes = []
    attempt.save(update_fields=["outcome", "overruled", "mistakes"])
    _mark_latest_review(attempt.origin, attempt.origin_id)
    levels.refresh(attempt.subtopic)


def from_origin(origin: str, origin_id: int) -> QuerySet[Attempt]:
    """The attempts of one session, card or test."""
    return Attempt.objects.filter(origin=origin, origin_id=origin_id)


@transaction.atomic
def forget(attempts: QuerySet[Attempt]) -> None:
    """Call it when the answers themselves are deleted."""
    touched = set(attempts.values_list("subtopic", "origin", "origin_id"))
    attempts.delete()
    for _subtopic, origin, origin_id in touched:
        _mark_latest_review(origin, origin_id)
    levels.refresh_all(subtopic for subtopic, *_origin in touched)


@transaction.atomic
def move(attempts: QuerySet[Attempt], subtopic: Subtopic) -> None:
    """Credit these attempts to another subtopic, as when a card is filed elsewhere."""
    if before := set(attempts.exclude(subtopic=subtopic).values_list("subtopic", flat=True)):
        attempts.update(subtopic=subtopic)
        levels.refresh_all({*before, subtopic.pk})


def _mark_latest_review(origin: str, card_id: int) -> None:
    if origin != Attempt.Origin.REVIEW:
        return
    reviews = from_origin(origin, card_id)
    counted = reviews.filter(delayed=True).exclude(outcome=Attempt.Outcome.UNCHECKED)
    reviews.filter(latest_review=True).update(latest_review=False)
    reviews.filter(pk__in=counted.order_by("-answer_id")[:1]).update(latest_review=True)
