"""An Anki card's schedule as a memory here, and back."""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from apps.study.anki.database import AnkiCard
from apps.study.cards.incoming import PastReview
from apps.study.reviews.schedule import Memory

_NEW = 0
_TIMESTAMPS_FROM = 1_000_000_000  # a smaller `due` counts days
_MAX_SECONDS = 180
_MAX_STABILITY = 36_500
_EXPORT_DAY_0 = date(2000, 1, 1)


def first_day(created: int, minutes_west: int | None, zone: tzinfo) -> date:
    """The day from which a collection counts its due dates."""
    then = zone if minutes_west is None else timezone(timedelta(minutes=-minutes_west))
    return datetime.fromtimestamp(created, then).date()


def history_of(rows: Iterable[tuple[int, int, int]]) -> list[PastReview]:
    return [
        PastReview(
            datetime.fromtimestamp(at / 1000, UTC),
            int(rating),
            max(0, min(int(taken) // 1000, _MAX_SECONDS)),
        )
        for at, rating, taken in rows
    ]


def memory_of(card: AnkiCard, history: Sequence[PastReview], day_0: date, zone: tzinfo) -> Memory:
    if card.type == _NEW:
        return Memory()
    again_at = datetime.fromtimestamp(card.due, UTC) if card.due >= _TIMESTAMPS_FROM else None
    due_on = again_at.astimezone(zone).date() if again_at else day_0 + timedelta(card.due)
    interval = max(card.interval, 0)
    state = json.loads(card.data) if str(card.data).startswith("{") else {}
    if history:
        reviewed_at = history[-1].at
    else:
        reviewed_at = datetime.combine(due_on - timedelta(interval), time.min, zone).astimezone(UTC)
    # Without FSRS: both schedulers aim at 90% recall, at which stability equals the interval, and
    # the ease runs from 130% (hardest) over 250% (where cards start).
    stability = state.get("s") or interval or 1
    difficulty = state.get("d") or 5 + ((2500 - card.ease) / 240 if card.ease else 0)
    return Memory(
        float(max(0.1, min(_MAX_STABILITY, stability))),
        float(max(1, min(10, difficulty))),
        reviewed_at,
        due_on,
        again_at,
    )


def creation(zone: tzinfo) -> tuple[int, int]:
    """What `first_day` reads, for an exported collection."""
    noon = datetime.combine(_EXPORT_DAY_0, time(12), zone)
    return int(noon.timestamp()), -(noon.utcoffset() or timedelta()) // timedelta(minutes=1)


def as_review(memory: Memory, zone: tzinfo) -> tuple[int, int, int, str] | None:
    """An exported card's due day, interval, ease and FSRS state, or none if it is new."""
    if not (memory.due_on and memory.reviewed_at and memory.difficulty):
        return None
    interval = max(1, (memory.due_on - memory.reviewed_at.astimezone(zone).date()).days)
    ease = round(2500 - 240 * (memory.difficulty - 5))
    state = json.dumps({"s": memory.stability, "d": memory.difficulty})
    return (memory.due_on - _EXPORT_DAY_0).days, interval, ease, state
