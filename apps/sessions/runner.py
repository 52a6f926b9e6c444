"""Taking a turn: the reply, with the evaluator and the transition beside it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from apps.core.database import in_database
from apps.core.errors import AppError
from apps.generations.actions import Action
from apps.generations.attempt import Attempt, Listener
from apps.generations.call import Answer, Call, Stopped
from apps.generations.gateway import generate
from apps.materials.citations import Checker
from apps.sessions.live import Live
from apps.sessions.models import Turn
from apps.sessions.outcome import Outcome, Said, store_outcome
from apps.sessions.prompting import Lesson

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    turn: Turn
    action: Action
    lesson: Lesson
    calls: list[Call]  # the reply, and then the evaluator and the transition if they are due
    opened: Mapping[str, Attempt]  # by purpose
    together: bool
    next_in_syllabus: str
    links: dict[str, str]  # to the passages that the reply may cite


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
    action, (first, *others) = plan.action, plan.calls

    def make(call: Call, listener: Listener | None = None) -> Awaitable[Said]:
        return _timed(generate(action, call, listener, plan.opened.get(call.purpose)))

    async def reply() -> Said:
        citations = Checker(plan.links, live.add)
        said = await make(first, citations.add)
        citations.end()
        live.end_reply()
        if said.error:  # with no reply the step stays, so a verdict would be money wasted
            action.stop(by=None if live.pieces else said.error)
        return said

    if plan.together:
        return list(await asyncio.gather(reply(), *map(make, others)))
    said = [await reply()]
    for call in others:
        if not action.stopped:
            said.append(await make(call))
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
