"""A subtopic's level, as a function of its attempts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Q

from apps.core.database import fetch
from apps.projects.models import Attempt, Level, Subtopic

RECENT_ATTEMPTS = 5
TASKS_TO_SHOW = 2
REVIEWS_TO_RETAIN = 2
RIGHT, UNCHECKED = Attempt.Outcome.RIGHT, Attempt.Outcome.UNCHECKED
# In one statement, since every answer needs it: the latest checked outcomes, the first few tasks
# that were solved alone, and whether there is any attempt at all.
_FACTS = f"""
    SELECT 'recent', outcome FROM (
        SELECT outcome FROM projects_attempt WHERE subtopic_id = %s AND outcome != '{UNCHECKED}'
        ORDER BY created_at DESC, id DESC LIMIT {RECENT_ATTEMPTS}) recent
    UNION ALL SELECT 'solved', task FROM (
        SELECT DISTINCT task FROM projects_attempt
        WHERE subtopic_id = %s AND outcome = '{RIGHT}' AND NOT aided LIMIT {TASKS_TO_SHOW}) solved
    UNION ALL SELECT 'any', outcome FROM (
        SELECT outcome FROM projects_attempt WHERE subtopic_id = %s LIMIT 1) one
"""


@dataclass(frozen=True)
class Recall:
    """A subtopic's delayed, checked reviews."""

    right: int = 0
    cards: int = 0
    cards_right: int = 0  # at their latest one

    @property
    def is_retained(self) -> bool:
        return self.right >= REVIEWS_TO_RETAIN and self.cards_right * 5 >= self.cards * 4


def level_of(has_attempts: bool, tasks_solved_alone: int, retained: bool) -> Level:
    if retained:
        return Level.RETAINED
    if tasks_solved_alone >= TASKS_TO_SHOW:
        return Level.SHOWN
    return Level.PRACTISED if has_attempts else Level.NEW


def needs_work(recent_outcomes: Sequence[str]) -> bool:
    """Most of the last five checked attempts were not right."""
    return sum(outcome != RIGHT for outcome in recent_outcomes) * 2 > len(recent_outcomes)


def refresh(subtopic: Subtopic, reviews_changed: bool = True) -> None:
    """Store the level that the subtopic's attempts give now."""
    facts = fetch(_FACTS, *[subtopic.pk] * 3)
    recent = [value for kind, value in facts if kind == "recent"]
    solved = sum(kind == "solved" for kind, _value in facts)
    # Counting reviews reads an index entry for each, which a lesson's turn can do without.
    was_retained = subtopic.level == Level.RETAINED
    retained = recall_of(subtopic).is_retained if reviews_changed else was_retained
    state = level_of(bool(facts), solved, retained), needs_work(recent)
    if reviews_changed or state != (subtopic.level, subtopic.needs_work):
        subtopic.level, subtopic.needs_work = state
        subtopic.save(update_fields=["level", "needs_work"])


def refresh_all(subtopic_ids: Iterable[int]) -> None:
    for subtopic in Subtopic.objects.filter(pk__in=set(subtopic_ids)):
        refresh(subtopic)


def recall_of(subtopic: Subtopic) -> Recall:
    counts = Attempt.objects.filter(subtopic=subtopic, delayed=True).aggregate(
        right=Count("outcome", filter=Q(outcome=RIGHT)),
        cards=Count("outcome", filter=Q(latest_review=True)),
        cards_right=Count("outcome", filter=Q(latest_review=True, outcome=RIGHT)),
    )
    return Recall(**counts)
