"""Reviews and test answers as attempts in the learner's record."""

from django.db.models import QuerySet

from apps.grading.models import Graded
from apps.projects import attempts
from apps.projects.models import Attempt, Project, Subtopic
from apps.projects.syllabus import subtopic_named
from apps.study.cards.draft import key_of
from apps.study.models import Card, PracticeAnswer, PracticeTest, Review
from apps.study.reviews.models import A_DAY
from apps.study.reviews.schedule import Rating

Origin, Outcome, Verdict = Attempt.Origin, Attempt.Outcome, Graded.Verdict


def outcome_of(verdict: str, decided_by: str, rating: int | None = None) -> str:
    """The learner's own word can lower an outcome, and never proves one right."""
    if rating == Rating.AGAIN or verdict == Verdict.WRONG:
        return Outcome.WRONG
    if verdict == Verdict.ALMOST:
        return Outcome.PARTLY
    checked = verdict == Verdict.CORRECT and decided_by != Graded.Decider.NONE
    return Outcome.RIGHT if checked else Outcome.UNCHECKED


def record_review(review: Review) -> None:
    """Call it whenever a review's verdict or rating changes. With neither, it is no attempt."""
    if review.verdict == Verdict.UNSURE and review.rating is None:
        attempts.forget(_of_reviews([review.pk]).filter(overruled=False))
        return
    attempt = _attempt(review, review.rating)
    attempt.origin, attempt.origin_id = Origin.REVIEW, review.card_id
    attempt.delayed, attempt.aided = review.delayed, not review.delayed
    attempt.created_at = review.created_at
    attempts.record(attempt)


def record_test_answer(row: PracticeAnswer) -> None:
    """It is aided if a review or another test showed this question's answer within a day."""
    test, attempt = row.test, _attempt(row)
    assert test.submitted_at
    attempt.origin, attempt.origin_id = _origin_of(test), test.pk
    attempt.url, attempt.created_at = f"{test.get_absolute_url()}#a{row.pk}", test.submitted_at
    just_before = Attempt.objects.filter(
        subtopic__project=row.project_id,
        created_at__range=(test.submitted_at - A_DAY, test.submitted_at),
    ).exclude(origin=attempt.origin, origin_id=test.pk)
    attempt.aided = just_before.filter(task=attempt.task).exists()
    attempts.record(attempt)


def card_edited(card: Card, reworded: bool, new_answer: bool) -> None:
    """Its attempts follow it to its subtopic, and what was made from its old text goes."""
    # An answer still to be rated was judged by the old one. A teacher's edit takes no work away.
    if new_answer and not card.is_shared:
        unrated = card.reviews.filter(rating=None)
        attempts.forget(_of_reviews(list(unrated.values_list("pk", flat=True))))
        unrated.delete()
    if reworded or new_answer:
        card.new_problems.all().delete()
    cards_refiled(Card.objects.filter(pk=card.pk), card.project, card.subtopic)


def cards_refiled(cards: QuerySet[Card], project: Project, subtopic: Subtopic | None) -> None:
    if Review.objects.filter(card__in=cards).update(subtopic=subtopic):
        attempts.move(_of_cards(cards), subtopic or subtopic_named(project, ""))


def forget_cards(cards: QuerySet[Card]) -> None:
    attempts.forget(_of_cards(cards))


def forget_test(test: PracticeTest) -> None:
    attempts.forget(attempts.from_origin(_origin_of(test), test.pk))


def _attempt(row: Review | PracticeAnswer, rating: int | None = None) -> Attempt:
    return Attempt(
        subtopic=row.subtopic or subtopic_named(row.project, ""),
        answer_id=row.pk,
        task=key_of(row.question),
        question=row.question,
        words=row.answer,
        outcome=outcome_of(row.verdict, row.decided_by, rating),
    )


def _origin_of(test: PracticeTest) -> str:
    return Origin.PLACEMENT if test.placement else Origin.TEST


def _of_reviews(review_ids: list[int]) -> QuerySet[Attempt]:
    return Attempt.objects.filter(origin=Origin.REVIEW, answer_id__in=review_ids)


def _of_cards(cards: QuerySet[Card]) -> QuerySet[Attempt]:
    return Attempt.objects.filter(origin=Origin.REVIEW, origin_id__in=cards.values("pk"))
