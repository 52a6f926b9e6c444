"""Ending a turn: one transaction stores the reply, moves the step and settles the quota."""

from copy import copy
from dataclasses import asdict, dataclass, replace

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from apps.core.choices import Step
from apps.core.database import fetch, for_update, timestamp
from apps.generations import actions
from apps.projects.models import Exercise
from apps.sessions import cycles
from apps.sessions.calls import CallResult
from apps.sessions.decision import Mode, Move, Task
from apps.sessions.lifecycle import locked
from apps.sessions.models import Message, Session, Turn
from apps.sessions.plan import Plan, Reply
from apps.sessions.record import record_answer

_UNCHANGED = """SELECT 1 FROM tutoring_session
    WHERE id = %s AND updated_at = %s AND lang = %s AND coalesce(subtopic_id, 0) = %s"""
_LAST_TURN = """SELECT id, status, error_code FROM tutoring_turn
    WHERE session_id = %s ORDER BY id DESC LIMIT 1"""
_TURN_FIELDS = (
    "status",
    "assistant_message",
    "subtopic",
    "cycle",
    "step",
    "check_result",
    "move",
    "evaluation",
    "transition",
    "mistakes",
    "evidence",
    "timings",
    "error",
    "error_code",
    "partial",
)


@dataclass(frozen=True)
class Outcome:
    text: str  # of the reply, as far as it got
    reply: CallResult
    transition_ms: int
    total_ms: int


def store_outcome(plan: Plan, outcome: Outcome) -> Turn | None:
    """The ended turn, or None if it is no longer there to be ended.

    It changes only copies, so that it can run again after a database outage.
    """
    plan = replace(plan, turn=copy(plan.turn))
    turn, planned = plan.turn, plan.turn.session
    assert turn.reservation_id
    with transaction.atomic():
        try:
            turn.session = session = _locked(planned)
        except Http404:
            actions.settle(turn.reservation_id, succeeded=not outcome.reply.error)
            return None
        if not _is_still_open(turn):
            return None
        before = copy(session)
        # The syllabus or the sheet may have changed meanwhile, and taken the session elsewhere.
        applies = bool(outcome.reply.answer) and _place(session) == _place(planned)
        _store_reply(plan, outcome, applies)
        if plan.check:
            record_answer(plan, session)
        if plan.reply and applies:
            _apply(plan, plan.reply, session)
        elif outcome.text.strip() and turn.move in (Move.HINT, Move.SHOW):  # half of it is help too
            task = session.open_task
            cycles.set_task(session, replace(task, hints=task.hints + 1), is_new=False)
        if session.exercise and session.open_task.hints and not session.exercise.helped:
            Exercise.objects.filter(pk=session.exercise.pk).update(helped=True)
        session.history_from, session.updated_at = plan.context.history_from, timezone.now()
        _save_changes(session, before)
        turn.save(update_fields=_TURN_FIELDS)
        actions.settle(turn.reservation_id, succeeded=not outcome.reply.error)
    return turn


def _locked(planned: Session) -> Session:
    """Read it again only if something has changed it since the turn began."""
    state = planned.pk, timestamp(planned.updated_at), planned.lang, planned.subtopic_id or 0
    if not fetch(f"{_UNCHANGED} {for_update()}", *state):
        return locked(planned.pk)
    session = copy(planned)
    session.subtopic = copy(planned.subtopic)
    return session


def _is_still_open(turn: Turn) -> bool:
    """A turn given up for dead during a database outage may still end, if it is the last."""
    return fetch(_LAST_TURN, turn.session_id) in (
        [(turn.pk, Turn.Status.RUNNING, "")],
        [(turn.pk, Turn.Status.FAILED, "interrupted")],
    )


def _save_changes(session: Session, before: Session) -> None:
    """A turn replaces the session's lists and dictionaries, and never edits one in place."""
    columns = (field.attname for field in session._meta.concrete_fields)
    now, then = vars(session), vars(before)
    session.save(update_fields=[name for name in columns if now[name] != then[name]])


def _place(session: Session) -> tuple[int | None, ...]:
    return session.subtopic_id, session.exercise_id, session.cycle_count


def _store_reply(plan: Plan, outcome: Outcome, applies: bool) -> None:
    turn, result, check_ms = plan.turn, outcome.reply, plan.check.ms if plan.check else 0
    turn.mistakes = []
    turn.timings = {
        "learning_ms": result.ms,
        "evaluation_ms": check_ms,
        "topic_transition_ms": outcome.transition_ms,
        "total_ms": outcome.total_ms,
        "parallel_saved_ms": max(
            0, result.ms + check_ms + outcome.transition_ms - outcome.total_ms
        ),
    }
    turn.check_result = plan.check.stored() if plan.check and not result.answer else None
    if plan.reply and plan.reply.decision and plan.reply.evaluation:
        stays = {} if applies else {"to_step": turn.step, "applied": False}
        turn.move, turn.evaluation = plan.reply.decision.move, plan.reply.evaluation | stays
    if result.error:
        turn.status, turn.partial = Turn.Status.FAILED, outcome.text
        turn.error, turn.error_code = result.error.detail, result.error.code
        return
    turn.status = Turn.Status.COMPLETED if result.answer else Turn.Status.STOPPED
    turn.error = turn.error_code = turn.partial = ""
    finish = Message.Finish.COMPLETE if result.whole_text else Message.Finish.LENGTH
    if outcome.text.strip():
        turn.assistant_message = Message.objects.create(
            session=turn.session,
            role=Message.Role.ASSISTANT,
            content=outcome.text,
            finish=finish if result.answer else Message.Finish.STOPPED,
            cycle=turn.cycle + bool(applies and plan.reply and plan.reply.subtopic),
            step=turn.evaluation["to_step"] if turn.evaluation else turn.step,
        )


def _apply(plan: Plan, reply: Reply, session: Session) -> None:
    turn, decision = plan.turn, reply.decision
    task = decision.task if decision else session.open_task
    is_new = task.id == 0 and not task.hints
    if decision and reply.evaluation:
        cycles.move_to(session, decision.step, unchecked=reply.evaluation["fallback_used"])
    sets_task = not reply.completes and turn.move not in (Move.CARE, Move.CLOSE)
    if not task.id and sets_task and turn.assistant_message and session.mode != Mode.TALK:
        task = replace(task, id=turn.assistant_message.pk)
    if reply.subtopic:
        cycles.remember_step(session)
        subtopic = cycles.in_syllabus(session.project, reply.subtopic.title)
        cycles.begin_cycle(session, subtopic, asked_for=True)
        turn.cycle = session.cycle_count  # its reply opens the new cycle
    cycles.set_task(session, task, is_new)
    cycles.remember_step(session)
    if decision and session.mode == Mode.HOMEWORK:
        _apply_to_homework(reply, session, decision.solved)
    if plan.transition and session.cycle_step == Step.INTEGRATE and not reply.subtopic:
        _apply_transition(plan, reply, session)


def _apply_to_homework(reply: Reply, session: Session, solved: bool) -> None:
    if solved:
        Exercise.objects.filter(pk=session.exercise_id or 0).update(done=True)
    if reply.exercise and (row := Exercise.objects.filter(pk=reply.exercise.pk).first()):
        cycles.take_up_exercise(session, row)
    session.offer_end |= reply.completes


def _apply_transition(plan: Plan, reply: Reply, session: Session) -> None:
    turn, transition = plan.turn, plan.transition
    assert transition
    session.proposal = asdict(transition)
    cycles.name_placeholder(session, transition)
    new_cycle = False
    if reply.completes:
        cycles.complete_cycle(session, transition)
        cycles.set_task(session, Task())
        if transition.continue_recommended and session.has_cycles_left and turn.move == Move.NEXT:
            new_cycle = cycles.begin_next_cycle(session)
    turn.transition = {**asdict(transition), "completed": reply.completes, "new_cycle": new_cycle}
