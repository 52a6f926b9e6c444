"""Taking a turn: the reply, with the evaluator and the transition beside it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass

from django.conf import settings
from django.utils.translation import gettext as _

from apps.core.database import in_database
from apps.core.errors import AppError
from apps.generations.actions import Action
from apps.generations.attempt import Attempt
from apps.generations.call import Answer, Call, Stopped
from apps.generations.gateway import generate
from apps.materials.citations import Checker
from apps.sessions import composing, steps
from apps.sessions.composing import Lesson
from apps.sessions.live import Live
from apps.sessions.models import Turn
from apps.sessions.outcome import Outcome, Said, store_outcome

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    turn: Turn
    action: Action
    lesson: Lesson
    prompts: Mapping[str, str]
    reply: Call
    opened: Attempt | None
    next_in_syllabus: str
    links: dict[str, str]  # to the passages that the reply may cite

    def side_calls(self) -> list[Call]:
        if self.turn.user_message_id is None:
            return []
        calls = [composing.evaluator_call(self.lesson, self.prompts)]
        if steps.asks_for_transition(self.lesson.step):
            calls.append(
                composing.transition_call(self.lesson, self.prompts, self.next_in_syllabus)
            )
        return calls


async def take_turn(plan: Plan, live: Live) -> None:
    """Runs to its end whether or not anyone is listening."""
    with live.running():
        started = time.monotonic()
        reply, *beside = await _make_calls(plan, live)
        outcome = Outcome(live.text, reply, _since(started), plan.next_in_syllabus, *beside)
        try:
            live.body = await in_database(store_outcome, plan.turn, plan.lesson, outcome)
        except Exception:
            logger.exception("Turn %s could not be stored.", plan.turn.pk)


async def _make_calls(plan: Plan, live: Live) -> list[Said]:
    action = plan.action

    async def reply() -> Said:
        citations = Checker(plan.links, live.add)
        said = await _timed(generate(action, plan.reply, citations.add, plan.opened))
        citations.end()
        live.end_reply()
        if said.error:  # with no reply the step stays, so a verdict would be money wasted
            action.stop(by=None if live.pieces else said.error)
        return said

    # The local model has one slot, and the reply must not queue behind the evaluator.
    if settings.ASYNC_EVALUATION and not action.routes[0].is_local:
        beside = (_timed(generate(action, call)) for call in plan.side_calls())
        return list(await asyncio.gather(reply(), *beside))
    said = [await reply()]
    for call in plan.side_calls():
        if not action.stopped:
            said.append(await _timed(generate(action, call)))
    return said


async def _timed(call: Awaitable[Answer[str]]) -> Said:
    started = time.monotonic()
    try:
        return Said(answer=await call, ms=_since(started))
    except Stopped:
        return Said(ms=_since(started))
    except AppError as error:
        return Said(error=error, ms=_since(started))
    except Exception:
        logger.exception("A call of a turn crashed.")
        detail = _("Something went wrong on our side. Try again in a moment.")
        return Said(error=AppError("server_error", detail), ms=_since(started))


def _since(start: float) -> int:
    return int((time.monotonic() - start) * 1000)
