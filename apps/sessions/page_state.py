"""What the chat page shows beside its messages: the staircase, the next action, any notice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from apps.accounts.models import User
from apps.core.choices import Step
from apps.generations.notices import turn_notice
from apps.providers.capabilities import can_see
from apps.providers.types import Route
from apps.sessions import labels
from apps.sessions.decision import Mode, Move
from apps.sessions.homework.exercises import sheet_of
from apps.sessions.models import Session, Turn


@dataclass(frozen=True)
class Tread:
    number: int
    name: str
    state: str  # climbed, unchecked, current, or empty


def state_of(
    user: User, session: Session, last: Turn | None, routes: Sequence[Route]
) -> dict[str, Any]:
    is_over = session.ended_at or session.offer_end
    context: dict[str, Any] = {
        "session": session,
        "project": session.project,
        "last": last,
        "needs_opening": not is_over and (not last or last.cycle < session.cycle_count),
        "said_goodbye": last and last.move == Move.CLOSE and last.assistant_message_id,
        "treads": _treads(session),
        "step_hint": labels.STEPS[Step(session.cycle_step)],
    }
    if routes:
        context["is_tiny"] = routes[0].is_tiny
        context["cannot_see"] = "" if any(map(can_see, routes)) else labels.CANNOT_SEE
        context["limit_notice"] = turn_notice(user, routes[0])
    if session.mode == Mode.HOMEWORK and session.exercise:
        sheet = sheet_of(session.exercise)
        context |= {"sheet": sheet, "exercise_number": sheet.index(session.exercise) + 1}
    return context


def changes_of(user: User, turn: Turn, routes: Sequence[Route]) -> str:
    """The HTML that a turn adds to its page, from what is in memory, which saves a request."""
    context = state_of(user, turn.session, turn, routes)
    if turn.user_message:
        turn.user_message.tries = [turn]  # type: ignore[attr-defined]
    context["transcript"] = [m for m in (turn.user_message, turn.assistant_message) if m]
    context["drawn"] = turn.assistant_message_id
    return render_to_string("sessions/changes.html", context)


def _treads(session: Session) -> list[Tread]:
    """The steps that a challenge leaps over are not climbed until it is met."""
    earned = session.open_task.return_step or session.cycle_step

    def state(step: int) -> str:
        if step in session.unchecked_steps:
            return "unchecked"
        if step < earned or session.offer_end:
            return "climbed"
        return "current" if step == session.cycle_step else ""

    return [Tread(step, labels.step_name(step), state(step)) for step in Step.values]
