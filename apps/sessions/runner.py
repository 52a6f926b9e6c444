"""Taking a turn on the event loop: check, decide, reply."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

from django.db import DatabaseError, transaction

from apps.core.choices import Step
from apps.core.database import in_database
from apps.generations.attempt import Attempt
from apps.generations.gateway import generate
from apps.materials.citations import Checker
from apps.quotas.refusals import OverQuota
from apps.sessions import first_syllabus, reply
from apps.sessions.calls import CallResult, as_app_error, ms_since, timed
from apps.sessions.check import check_message
from apps.sessions.live import Live
from apps.sessions.models import Turn
from apps.sessions.outcome import Outcome, store_outcome
from apps.sessions.page_state import changes_of
from apps.sessions.plan import Plan
from apps.sessions.serializers import turn_body
from apps.sessions.signals import concern_raised
from apps.sessions.transition import read_transition
from apps.sessions.verdict import Concern

logger = logging.getLogger(__name__)
PendingTransition = asyncio.Future[int] | None


async def take_turn(plan: Plan, live: Live) -> None:
    """Runs to its end whether or not anyone is listening."""
    with live.running():
        started = time.monotonic()
        beside = plan.transition_call and plan.side_by_side
        transition: PendingTransition = asyncio.ensure_future(_transition(plan)) if beside else None
        try:
            transition = await _check(plan, transition)
            replied = await _reply(plan, live)
        except Exception as error:
            replied = CallResult(error=as_app_error(error))
        if replied.error:  # the step stays, so a transition would be money wasted
            plan.action.stop(by=None if live.pieces else replied.error)
        transition_ms = await transition if transition else 0
        outcome = Outcome(live.text, replied, transition_ms, ms_since(started))
        try:
            live.body, live.html = await in_database(_end, plan, outcome)
        except Exception:
            logger.exception("Turn %s could not be stored.", plan.turn.pk)


async def _check(plan: Plan, transition: PendingTransition) -> PendingTransition:
    """Make the calls that the reply depends on. Returns the transition, perhaps still running."""
    if plan.syllabus_call:
        opened, plan.opened = plan.opened, None
        drafted = await timed(generate(plan.action, plan.syllabus_call, None, opened))
        await in_database(first_syllabus.adopt, plan, drafted.whole_text or "")
    if plan.evaluator_call:
        opened, plan.opened = plan.opened, None
        lesson = plan.context.lesson
        plan.check = await check_message(
            plan.action, lesson, plan.prompts, plan.evaluator_call, opened
        )
        if plan.check.verdict.concern != Concern.NONE:
            await in_database(_raise_concern, plan)
    if plan.check and plan.transition_call:
        decision = reply.decision_for(plan.turn.session, plan.check.result)
        if not transition and decision.step == Step.INTEGRATE and not plan.action.stopped:
            transition = asyncio.ensure_future(_transition(plan))
        may_complete = decision.passed and plan.turn.step == Step.INTEGRATE
        if transition and (may_complete or not plan.side_by_side):
            await transition
    return transition


async def _transition(plan: Plan) -> int:
    """Returns how long it took."""
    assert plan.transition_call
    said = await timed(generate(plan.action, plan.transition_call))
    plan.transition = read_transition(said.whole_text or "", plan.next_in_syllabus)
    return said.ms


async def _reply(plan: Plan, live: Live) -> CallResult:
    if not plan.reply and not plan.action.stopped:
        await in_database(_decide, plan)
    if not plan.reply:
        return CallResult()
    if plan.reply.decision:
        live.announce({"step_evaluation": plan.reply.evaluation, "move": plan.reply.decision.move})
    citations = Checker(plan.reply.links, live.add)
    said = await timed(generate(plan.action, plan.reply.call, citations.add, plan.opened))
    citations.end()
    live.end_reply()
    return said


def _end(plan: Plan, outcome: Outcome) -> tuple[dict[str, Any] | None, str]:
    plan.action.close_finished()
    turn, html = store_outcome(plan, outcome), ""
    if turn is None:
        return None, html
    if plan.renders_page:
        # The turn is stored, so it must not be repeated for this. The page can ask instead.
        with suppress(DatabaseError):
            html = changes_of(plan.action.user, turn, plan.action.routes)
    return turn_body(turn), html


def _decide(plan: Plan) -> None:
    plan.reply = reply.answer(plan) if plan.check else reply.opening(plan)
    with suppress(OverQuota):  # `generate` then tries the other routes, and reports it
        plan.opened = Attempt.open_ahead(plan.action, plan.reply.call)


@transaction.atomic
def _raise_concern(plan: Plan) -> None:
    """At once, so that it is acted on whatever becomes of the reply."""
    assert plan.check
    plan.reply = reply.answer(plan)
    known = {"check_result": plan.check.stored(), "evaluation": plan.reply.evaluation}
    if Turn.objects.filter(pk=plan.turn.pk, check_result__isnull=True).update(**known, move="care"):
        concern_raised.send_robust(Turn, turn=plan.turn, concern=plan.check.verdict.concern)
