"""When a card comes back: FSRS, counted in the learner's calendar days."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from django.db import models
from django.utils.translation import pgettext_lazy

if TYPE_CHECKING:
    import fsrs

RETENTION = 0.9
_SHORT_STEP = timedelta(minutes=10)


class Rating(models.IntegerChoices):
    AGAIN = 1, pgettext_lazy("rating", "Again")
    HARD = 2, pgettext_lazy("rating", "Hard")
    GOOD = 3, pgettext_lazy("rating", "Good")
    EASY = 4, pgettext_lazy("rating", "Easy")


PROPOSED = {"correct": Rating.GOOD, "almost": Rating.HARD, "wrong": Rating.AGAIN}


@dataclass(frozen=True)
class Memory:
    stability: float | None = None
    difficulty: float | None = None
    reviewed_at: datetime | None = None
    due_on: date | None = None  # none until the card is first studied
    again_at: datetime | None = None  # set while it comes back within minutes


def after(memory: Memory, rating: Rating, now: datetime) -> Memory:
    """The memory after a review at `now`, which is in the learner's time zone."""
    import fsrs

    instant = now.astimezone(UTC)
    card, _log = _scheduler().review_card(_as_fsrs(memory, now), fsrs.Rating(rating), instant)
    if card.state == fsrs.State.Review:
        due_on = now.date() + timedelta(days=(card.due - instant).days)
        return Memory(card.stability, card.difficulty, instant, due_on)
    return Memory(card.stability, card.difficulty, instant, now.date(), card.due)


def _as_fsrs(memory: Memory, now: datetime) -> "fsrs.Card":
    import fsrs

    if memory.reviewed_at is None or memory.again_at:
        state, step, last = fsrs.State.Learning, 0, memory.reviewed_at
    else:
        # The library counts whole 24-hour periods, so last night would be "0 days ago".
        days = now.date() - memory.reviewed_at.astimezone(now.tzinfo).date()
        state, step, last = fsrs.State.Review, None, now.astimezone(UTC) - days
    return fsrs.Card(1, state, step, memory.stability, memory.difficulty, now, last)


@cache
def _scheduler() -> "fsrs.Scheduler":
    """One short step, since a typed answer is proof enough. No fuzz: a button says the truth."""
    import fsrs

    return fsrs.Scheduler(
        desired_retention=RETENTION,
        learning_steps=[_SHORT_STEP],
        relearning_steps=[_SHORT_STEP],
        enable_fuzzing=False,
    )
