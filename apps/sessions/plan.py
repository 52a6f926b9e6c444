"""What a turn knows when it starts, and what it has decided by the time that it replies."""

from dataclasses import dataclass
from typing import Any

from apps.generations.actions import Action
from apps.generations.attempt import Attempt
from apps.generations.call import Call
from apps.projects.models import Exercise, Subtopic
from apps.sessions.check import Check
from apps.sessions.context import Context
from apps.sessions.cycles import next_uncovered
from apps.sessions.decision import Decision
from apps.sessions.models import Turn
from apps.sessions.transition import Transition


@dataclass(frozen=True)
class Reply:
    """The decision, and the request that tells the tutor of it. An opening decides nothing."""

    call: Call
    links: dict[str, str]  # to the passages that it may cite
    decision: Decision | None = None
    evaluation: dict[str, Any] | None = None  # as the API shows it
    subtopic: Subtopic | None = None  # to switch to; unsaved if the learner named a new one
    exercise: Exercise | None = None  # to go on to
    completes: bool = False  # the cycle, or the sheet of homework


@dataclass
class Plan:
    """Filled in as the turn goes: the calls that are due, and then what came of them."""

    turn: Turn
    context: Context
    prompts: dict[str, str]
    is_retry: bool
    renders_page: bool = False  # the chat page asked, and lacks nothing but this turn
    action: Action = None  # type: ignore[assignment]  # set last, once nothing else can refuse

    syllabus_call: Call | None = None
    evaluator_call: Call | None = None
    transition_call: Call | None = None
    side_by_side: bool = True  # the transition and the evaluator
    opened: Attempt | None = None  # of the first call

    check: Check | None = None
    transition: Transition | None = None
    reply: Reply | None = None

    @property
    def next_in_syllabus(self) -> str:
        row = next_uncovered(self.context.syllabus, self.turn.subtopic_id)
        return row.title if row else ""
