"""One review: answer, perhaps appeal, rate, perhaps undo."""

from dataclasses import asdict
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.grading import stored_answers
from apps.grading.models import as_typed
from apps.study.models import Card, Review
from apps.study.progress.lessons import last_lesson
from apps.study.progress.methods import update_recall
from apps.study.record import record_review
from apps.study.reviews import schedule
from apps.study.reviews.asked import as_presented
from apps.study.reviews.models import A_DAY
from apps.study.reviews.new_problems import request_problems
from apps.study.reviews.queue import now_for
from apps.study.reviews.schedule import Memory, Rating

MAX_THINKING_SECONDS = 180  # beyond that, the learner had walked away


def answer_card(card: Card, answer: str, seconds: int = 0, version: str = "") -> Review:
    """Grade an answer; an empty one only turns the card over. The first answer is what counts.

    `version` is that of the question as it was shown.
    """
    seconds = max(0, min(seconds, MAX_THINKING_SECONDS))
    review, created = _open(card, as_typed(answer), seconds, version)
    if created and review.answer and review.expected:  # a picture or sound cannot be graded
        _store_verdict(review, stored_answers.as_fields(stored_answers.grade_of(review)))
    return review


@transaction.atomic
def _open(card: Card, answer: str, seconds: int, version: str) -> tuple[Review, bool]:
    card = _locked(card.pk)
    if card.status != Card.Status.ACTIVE:
        raise Conflict("card_not_active", _("This card is not in review. Accept or resume it."))
    if waiting := card.reviews.filter(rating=None).first():
        return waiting, False
    asked, now = as_presented(card), now_for(card.owner)
    if version and version != asked.version:
        detail = _("That card was rated or changed in another tab, so this answer was not counted.")
        raise Conflict("stale_card", detail)
    lesson = last_lesson(card.project_id, card.subtopic)
    delayed = now - max(card.seen_at, lesson.at if lesson else card.seen_at) >= A_DAY
    method = card.method or (lesson.method if lesson and card.subtopic else "")
    tests_method = delayed and method and not card.reviews.filter(delayed=True).exists()
    Card.objects.filter(pk=card.pk).update(seen_at=now)
    review = card.reviews.create(
        owner=card.owner,
        project=card.project,
        subtopic=card.subtopic,
        question=asked.question,
        expected=asked.answer,
        new_problem=bool(asked.problem),
        answer=answer,
        verdict=Review.Verdict.UNSURE,
        day=now.date(),
        seconds=seconds,
        first=card.due_on is None,
        delayed=delayed,
        method=method if tests_method else "",
    )
    if asked.problem:
        asked.problem.delete()
    return review, True


def appeal(review: Review) -> Review:
    if review.rating:
        raise _already_rated()
    _store_verdict(review, stored_answers.appealed_fields(review))
    return review


def retry(review: Review) -> Review:
    """Ask the model again after it failed."""
    if review.rating:
        raise _already_rated()
    _store_verdict(review, stored_answers.retried_fields(review))
    return review


def outcomes(review: Review) -> dict[Rating, Memory]:
    """What each rating would do to the card."""
    at = _answered_at(review)
    return {rating: schedule.after(review.card.memory, rating, at) for rating in Rating}


def rate(review: Review, rating: int | None = None) -> Review:
    """Schedule the card by the learner's rating, or else by the one that the verdict proposes."""
    rating = rating or review.proposed_rating
    if rating is None:
        raise AppError("rating_needed", _("Compare the two answers and give a rating from 1 to 4."))
    _schedule(review, rating)
    request_problems(review.card)
    return review


@transaction.atomic
def _schedule(review: Review, rating: int) -> None:
    card = _locked(review.card_id)
    before = {name: value and str(value) for name, value in asdict(card.memory).items()}
    if not _change(review, rating=rating, before=before):
        raise _already_rated()
    if review.is_undecided or rating == Rating.AGAIN:  # no other rating changes the outcome
        record_review(review)
    memory = schedule.after(card.memory, Rating(rating), _answered_at(review))
    # An open review keeps the answer on show, perhaps for days.
    Card.objects.filter(pk=card.pk).update(**asdict(memory), seen_at=timezone.now())
    card.refresh_from_db()
    review.card = card
    if review.method:
        update_recall(card.owner)


@transaction.atomic
def undo(review: Review) -> Review:
    """Take back the rating of a card's latest review. The answer and its verdict stay."""
    card = _locked(review.card_id)
    review.refresh_from_db()  # also forgets the card as it was loaded
    if not review.before or card.reviews.filter(pk__gt=review.pk).exists():
        raise Conflict("nothing_to_undo", _("Only a card's latest rating can be undone."))
    Card.objects.filter(pk=card.pk).update(**review.before)
    review.rating = review.before = None
    review.save(update_fields=["rating", "before"])
    record_review(review)
    if review.method:
        update_recall(card.owner)
    return review


@transaction.atomic
def _store_verdict(review: Review, fields: dict[str, Any]) -> None:
    if _change(review, **fields):
        record_review(review)


def _change(review: Review, **fields: object) -> bool:
    """Only while it is open. The verdict is read back, since an appeal may have changed it."""
    changed = Review.objects.filter(pk=review.pk, rating=None).update(**fields)
    if changed:
        review.refresh_from_db(fields=[*fields, "verdict", "decided_by"])
    return bool(changed)


def _answered_at(review: Review) -> datetime:
    return review.created_at.astimezone(ZoneInfo(review.owner.timezone))


def _locked(card_id: int) -> Card:
    return Card.objects.select_for_update().get(pk=card_id)


def _already_rated() -> Conflict:
    return Conflict("already_rated", _("This review already has its rating. Undo that first."))
