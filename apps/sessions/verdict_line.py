"""The line under a learner's answer: how it stands, and what that meant for the staircase."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.core.choices import Step
from apps.sessions.decision import Mode, Move
from apps.sessions.labels import step_name
from apps.sessions.verdict import Outcome


@dataclass(frozen=True)
class Line:
    tone: str  # right, partly, wrong or unsure
    label: str
    reason: str
    movement: str = ""
    climbed: bool = False


def line_for(evaluation: dict[str, Any] | None, move: str, mode: str) -> Line | None:
    """None where there was no answer to judge. Turns of the first release have no `outcome`."""
    if not evaluation or move == Move.CARE or mode == Mode.TALK:
        return None
    outcome, reason = evaluation.get("outcome"), evaluation["reason"]
    start, end = evaluation["from_step"], evaluation["to_step"]
    moved = mode == Mode.LESSON and move not in (Move.SWITCH, Move.CHALLENGE) and start != end
    place = _("Step %(step)s of 7: %(name)s") % {"step": end, "name": step_name(end)}
    no_verdict = not evaluation["confidence"] and outcome in (None, Outcome.NONE)
    if evaluation["fallback_used"] or no_verdict:
        return Line("unsure", _("Not checked."), reason, place if moved else "") if reason else None
    if outcome == Outcome.NONE:
        return None
    if evaluation["confidence"] < settings.CONFIDENCE_THRESHOLD:
        return Line(
            "unsure", _("Not sure yet."), _("Say how you got there, so that it can be checked.")
        )
    if not moved:
        movement = ""
    elif end < start:
        movement = _("Back to step %(step)s: %(name)s") % {"step": end, "name": step_name(end)}
    elif outcome == Outcome.WRONG and end == Step.ERROR:
        movement = _("Next we look at where it went wrong.")
    else:
        movement = place
    labels: dict[Any, str] = {
        Outcome.RIGHT: _("Right, with help.")
        if evaluation["aided"]
        else pgettext("answer", "Right."),
        Outcome.PARTLY: _("Partly right."),
        Outcome.WRONG: _("Not yet."),
    }
    climbed = moved and end > start and outcome != Outcome.WRONG
    return Line(outcome or "unsure", labels.get(outcome, ""), reason, movement, climbed)
