"""What a session showed and what comes next, from its record alone: no model is called."""

from dataclasses import dataclass
from datetime import date
from typing import Any, cast

from apps.projects import attempts
from apps.projects.models import Attempt, Subtopic
from apps.sessions import cycles
from apps.sessions.decision import Move
from apps.sessions.homework.exercises import sheet_of
from apps.sessions.models import Session
from apps.sessions.signals import cards_asked


@dataclass(frozen=True)
class Recap:
    shown: list[Attempt]  # the right answers that had no help
    mistakes: list[dict[str, Any]]  # {what, question, correction, card_id, due_on}
    next: Subtopic  # unsaved if no row has its title yet
    helped: int  # how many more answers were right with help
    exercises_left: int
    had_concern: bool


def recap_of(session: Session) -> Recap:
    record = attempts.from_origin(Attempt.Origin.LESSON, session.pk)
    right = list(
        record.filter(outcome=Attempt.Outcome.RIGHT).select_related("subtopic").order_by("pk")
    )
    shown = [attempt for attempt in right if not attempt.aided]
    upcoming = cycles.upcoming(session.project)
    left = sum(not row.done for row in sheet_of(session.exercise)) if session.exercise else 0
    had_concern = session.turns.filter(move=Move.CARE).exists()
    return Recap(shown, _mistakes(session), upcoming, len(right) - len(shown), left, had_concern)


def _mistakes(session: Session) -> list[dict[str, Any]]:
    by_turn = session.turns.order_by("pk").values_list("mistakes", flat=True)
    made = (mistake for of_turn in by_turn for mistake in of_turn)
    mistakes = list({m["card_id"] or (m["what"], m["question"]): m for m in made}.values())
    due: dict[int, date | None] = {}
    if card_ids := [mistake["card_id"] for mistake in mistakes if mistake["card_id"]]:
        for _receiver, found in cards_asked.send(Session, card_ids=card_ids):
            due |= cast(dict[int, date | None], found)
    return [
        {
            **m,
            "card_id": m["card_id"] if m["card_id"] in due else None,
            "due_on": due.get(m["card_id"]),
        }
        for m in mistakes
    ]
