"""Ending a turn: one transaction stores the reply, moves the step and settles the quota."""

from dataclasses import asdict, dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.choices import Step
from apps.core.errors import AppError
from apps.generations import actions
from apps.generations.call import Answer
from apps.materials.citations import without_marks
from apps.projects.models import Note
from apps.projects.notes import add_notes
from apps.projects.syllabus import mark_covered
from apps.providers.types import Finish
from apps.sessions import steps
from apps.sessions.lifecycle import begin_next_cycle, last_turn, locked
from apps.sessions.models import Message, Session, Turn
from apps.sessions.prompting import Lesson
from apps.sessions.proof import checked
from apps.sessions.serializers import turn_body
from apps.sessions.signals import mistake_made
from apps.sessions.transition import Transition, read_transition
from apps.sessions.verdict import Verdict, earned_evidence, read_verdict

_OF_SESSION = (
    "cycle_step",
    "cycle_count",
    "subtopic",
    "difficulty",
    "summaries",
    "proposal",
    "updated_at",
)
_OF_TURN = (
    "status",
    "assistant_message_id",
    "evaluation",
    "transition",
    "evidence",
    "timings",
    "error",
    "error_code",
    "partial",
)


@dataclass(frozen=True)
class Said:
    """How one call ended. With neither answer nor error, it was stopped or never made."""

    answer: Answer[str] | None = None
    error: AppError | None = None
    ms: int = 0

    @property
    def whole_text(self) -> str | None:
        return self.answer.value if self.answer and self.answer.finish == Finish.STOP else None


@dataclass(frozen=True)
class Outcome:
    text: str  # of the reply, as far as it got
    reply: Said
    total_ms: int
    next_in_syllabus: str
    evaluation: Said = Said()
    transition: Said = Said()


def store_outcome(turn: Turn, lesson: Lesson, outcome: Outcome) -> dict[str, Any] | None:
    """The turn's answer for the API, or None if the turn is no longer there to be ended."""
    assert turn.reservation_id
    with transaction.atomic():
        try:
            turn.session = session = locked(turn.session_id)
        except Http404:
            actions.settle(turn.reservation_id, succeeded=not outcome.reply.error)
            return None
        if not _is_still_open(turn):
            return None
        _store_reply(turn, outcome)
        if turn.user_message and outcome.reply.answer:
            _judge(turn, lesson, outcome)
        session.updated_at = timezone.now()
        session.save(update_fields=_OF_SESSION)
        turn.save(update_fields=_OF_TURN)
        actions.settle(turn.reservation_id, succeeded=not outcome.reply.error)
    return turn_body(turn)


def _is_still_open(turn: Turn) -> bool:
    """A turn given up for dead during a database outage may still end, if it is the last."""
    last = last_turn(turn.session)
    return bool(
        last and last.pk == turn.pk and (last.is_running or last.error_code == "interrupted")
    )


def _store_reply(turn: Turn, outcome: Outcome) -> None:
    reply, parts = outcome.reply, (outcome.reply, outcome.evaluation, outcome.transition)
    turn.timings = {
        "learning_ms": reply.ms,
        "evaluation_ms": outcome.evaluation.ms,
        "topic_transition_ms": outcome.transition.ms,
        "total_ms": outcome.total_ms,
        "parallel_saved_ms": max(0, sum(part.ms for part in parts) - outcome.total_ms),
    }
    if reply.error:
        turn.status, turn.partial = Turn.Status.FAILED, outcome.text
        turn.error, turn.error_code = reply.error.detail, reply.error.code
        return
    turn.status = Turn.Status.COMPLETED if reply.answer else Turn.Status.STOPPED
    finish = Message.Finish.COMPLETE if reply.whole_text else Message.Finish.LENGTH
    if outcome.text.strip():
        message = Message(
            session=turn.session,
            role=Message.Role.ASSISTANT,
            content=outcome.text,
            finish=finish if reply.answer else Message.Finish.STOPPED,
            cycle=turn.cycle,
            step=turn.step,
        )
        message.save()
        turn.assistant_message = message


def _judge(turn: Turn, lesson: Lesson, outcome: Outcome) -> None:
    session, step, threshold = turn.session, lesson.step, settings.CONFIDENCE_THRESHOLD
    text = outcome.evaluation.whole_text
    judge = outcome.evaluation.answer
    verdict = (
        checked(read_verdict(text), lesson, judge.route) if judge and text is not None else None
    )
    reached = step if text is None else steps.next_step(step, verdict, threshold)
    turn.evaluation = _evaluation(step, reached, verdict, outcome.evaluation)
    session.cycle_step = reached

    transition = None
    if reached == Step.INTEGRATE and (proposed := outcome.transition.whole_text):
        transition = read_transition(proposed, outcome.next_in_syllabus)
    _note_transition(turn, transition, steps.completes_cycle(step, verdict, transition, threshold))

    if verdict and judge and not judge.route.is_tiny:
        turn.evidence = earned_evidence(verdict, lesson.history[-1].content, threshold)
        if verdict.mistake:
            _note_mistake(turn, lesson, verdict)


def _evaluation(step: Step, reached: Step, verdict: Verdict | None, said: Said) -> dict[str, Any]:
    fallback = verdict is None and said.whole_text is not None
    if fallback:
        reason = _("The check of your answer could not be read, so you move on unchecked.")
    else:
        reason = _("Your answer could not be checked this time, so you stay on this step.")
    shown = verdict or Verdict(advance=fallback, confidence=0.0, reason=reason, aided=False)
    return {
        "advance": shown.advance,
        "confidence": shown.confidence,
        "reason": shown.reason,
        "suggested_step": int(shown.suggested_step or reached),
        "evidence": shown.evidence,
        "aided": shown.aided,
        "mistake": shown.mistake or None,
        "fallback_used": fallback,
        "applied": fallback
        or bool(verdict and verdict.confidence >= settings.CONFIDENCE_THRESHOLD),
        "from_step": int(step),
        "to_step": int(reached),
        "error": said.error.detail if said.error else None,
    }


def _note_transition(turn: Turn, transition: Transition | None, completed: bool) -> None:
    session: Session = turn.session
    if session.offer_end:  # the cycle is complete, and talking on does not undo that
        session.cycle_step = Step.INTEGRATE
        turn.evaluation = {**(turn.evaluation or {}), "to_step": int(Step.INTEGRATE)}
        return
    if session.cycle_step != Step.INTEGRATE:
        session.proposal = None
    if transition is None:
        return
    session.proposal = asdict(transition)
    if completed:
        session.summaries.append({"subtopic": session.subtopic, "summary": transition.summary})
        mark_covered(session.project_id, session.subtopic)
        if transition.continue_recommended and session.cycle_count < session.max_cycles:
            begin_next_cycle(session)
    new_cycle = session.cycle_count > turn.cycle
    turn.transition = {**asdict(transition), "completed": completed, "new_cycle": new_cycle}


def _note_mistake(turn: Turn, lesson: Lesson, verdict: Verdict) -> None:
    session = turn.session
    add_notes(session.project, Note.Kind.MISTAKE, [verdict.mistake], f"session:{session.pk}")
    with transaction.atomic():
        answers = mistake_made.send_robust(
            Turn,
            turn=turn,
            mistake=verdict.mistake,
            question=verdict.review_question or _last_question(lesson),
            correction=verdict.correction,
        )
        # A listener's fault, which send_robust has logged, must not cost the learner the reply.
        if any(isinstance(answer, Exception) for _receiver, answer in answers):
            transaction.set_rollback(True)


def _last_question(lesson: Lesson) -> str:
    """The paragraph in which the tutor asked. The lesson before it would be a crib."""
    said = next((m.content for m in reversed(lesson.history) if m.role == "assistant"), "")
    return next((part for part in reversed(without_marks(said).split("\n\n")) if "?" in part), "")
