"""Which teaching method is followed by the best delayed recall, for one learner."""

from dataclasses import dataclass

from django.db.models import Count, Q

from apps.accounts.models import User
from apps.core.choices import Method
from apps.projects import profile
from apps.study.models import Review
from apps.study.reviews.schedule import Rating

RECALLED = Q(rating__gt=Rating.AGAIN) & ~Q(verdict=Review.Verdict.WRONG)


@dataclass(frozen=True)
class MethodRecall:
    method: Method
    reviews: int
    rate: float | None  # none until there are enough reviews to mean something
    best: bool


def update_recall(user: User) -> None:
    """Each card counts once, so that twenty reviews are twenty different facts."""
    tests = Review.objects.of(user).filter(method__gt="", rating__isnull=False)
    rows = tests.values_list("method").annotate(
        passed=Count("pk", filter=RECALLED), total=Count("pk")
    )
    profile.record_recall(user, {method: (passed, total) for method, passed, total in rows})


def recall_by_method(user: User) -> list[MethodRecall]:
    recall = profile.profile_of(user).recall
    best = profile.best_recalled(recall)
    rows = [
        MethodRecall(
            Method(method),
            reviews,
            passed / reviews if reviews >= profile.ENOUGH_REVIEWS else None,
            method == best,
        )
        for method, (passed, reviews) in recall.items()
    ]
    return sorted(rows, key=lambda row: (row.rate is None, -(row.rate or 0), -row.reviews))
