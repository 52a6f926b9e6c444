"""A learner's days: reviews to come, recall, and time spent."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from math import ceil

from django.db.models import Count, Q, QuerySet, Sum

from apps.accounts.models import User
from apps.sessions.models import Turn
from apps.study.models import Card, PracticeTest, Review
from apps.study.progress.methods import RECALLED
from apps.study.reviews.answer import MAX_THINKING_SECONDS
from apps.study.reviews.queue import now_for

DAYS = 14
_MAX_PAUSE = timedelta(minutes=5)


@dataclass(frozen=True)
class DueDay:
    day: date
    cards: int


@dataclass(frozen=True)
class PastDay:
    day: date
    reviews: int
    delayed: int
    recalled: int  # of the delayed ones
    minutes: int


def due_days(user: User) -> list[DueDay]:
    """Overdue cards count as today's; new cards are not due."""
    today = now_for(user).date()
    days = [today + timedelta(ahead) for ahead in range(DAYS)]
    cards = Card.objects.of(user).filter(status=Card.Status.ACTIVE, due_on__lte=days[-1])
    due: Counter[date] = Counter()
    for day, count in cards.values_list("due_on").annotate(Count("pk")):
        due[max(day, today)] += count
    return [DueDay(day, due[day]) for day in days]


def past_days(user: User) -> list[PastDay]:
    now = now_for(user)
    days = [now.date() - timedelta(ago) for ago in reversed(range(DAYS))]
    rated = Review.objects.of(user).filter(day__gte=days[0], rating__isnull=False)
    rows = rated.values_list("day").annotate(
        reviews=Count("pk"),
        late=Count("pk", filter=Q(delayed=True)),
        recalled=Count("pk", filter=RECALLED & Q(delayed=True)),
        spent=Sum("seconds"),
    )
    found = {day: numbers for day, *numbers in rows}
    other, past = _seconds_with_tutor(user, now) + _seconds_in_tests(user, now), []
    for day in days:
        reviews, delayed, recalled, seconds = found.get(day, (0, 0, 0, 0))
        past.append(PastDay(day, reviews, delayed, recalled, ceil((seconds + other[day]) / 60)))
    return past


def recent_tests(user: User) -> QuerySet[PracticeTest]:
    """Those handed in on the days that `past_days` covers, the latest first."""
    midnight = now_for(user).replace(hour=0, minute=0, second=0, microsecond=0)
    tests = PracticeTest.objects.of(user).filter(submitted_at__gte=midnight - timedelta(DAYS - 1))
    return tests.order_by("-pk")


def graded_tests(user: User) -> QuerySet[PracticeTest]:
    graded = recent_tests(user).exclude(graded_at=None)
    return graded.select_related("project").prefetch_related("answers")


def _seconds_in_tests(user: User, now: datetime) -> Counter[date]:
    """From start to hand-in, but no longer than its typed answers would take as cards."""
    tests = recent_tests(user).annotate(typed=Count("answers", filter=Q(answers__answer__gt="")))
    seconds: Counter[date] = Counter()
    for start, end, typed in tests.values_list("created_at", "submitted_at", "typed"):
        assert end
        taken = min(int((end - start).total_seconds()), typed * MAX_THINKING_SECONDS)
        seconds[end.astimezone(now.tzinfo).date()] += taken
    return seconds


def _seconds_with_tutor(user: User, now: datetime) -> Counter[date]:
    """The time between one turn and the next, without the breaks."""
    turns = Turn.objects.filter(session__owner=user, created_at__gte=now - timedelta(DAYS))
    seconds: Counter[date] = Counter()
    for earlier, later in pairwise(
        turns.order_by("created_at").values_list("created_at", flat=True)
    ):
        if later - earlier <= _MAX_PAUSE:
            seconds[later.astimezone(now.tzinfo).date()] += (later - earlier).seconds
    return seconds


def recall_rate(days: list[PastDay]) -> float | None:
    delayed = sum(day.delayed for day in days)
    return sum(day.recalled for day in days) / delayed if delayed else None
