"""What a checked answer leaves behind: an attempt, and its mistakes as notes and cards."""

import re
from dataclasses import asdict

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.core.database import fetch
from apps.materials.citations import without_marks
from apps.projects import attempts
from apps.projects.models import Attempt, Note, Subtopic
from apps.projects.notes import add_notes
from apps.sessions.decision import Mode, is_unaided
from apps.sessions.models import Session, Turn
from apps.sessions.plan import Plan
from apps.sessions.signals import mistake_made
from apps.sessions.verdict import Concern, Mistake, Outcome, Verdict, Wish, comparable, quote_in

MAX_QUESTION_LENGTH = 2000
MAX_MISTAKES_PER_TASK = 12
_LAST_TASK = """SELECT task FROM projects_attempt
    WHERE origin = %s AND origin_id = %s AND subtopic_id = %s ORDER BY id DESC LIMIT 1"""
_FIGURE = re.compile(r"^```figure\n.*?^```\n*", re.MULTILINE | re.DOTALL)


def record_answer(plan: Plan, session: Session) -> None:
    """`session` is as it stood before the turn's move. A request is no attempt.

    Nor is a message with a concern: others may open the record, and the task stays open.
    """
    assert plan.check
    verdict, subtopic = plan.check.verdict, _credited(plan, session)
    is_sure = plan.check.trusted and verdict.confidence >= settings.CONFIDENCE_THRESHOLD
    if subtopic is None or verdict.concern != Concern.NONE:
        return
    only_asks = verdict.wish != Wish.NONE and not verdict.mistakes
    is_talk = session.mode == Mode.TALK and plan.check.trusted and not only_asks
    if is_talk or verdict.outcome != Outcome.NONE:
        _record_attempt(plan, session, subtopic, is_sure)
        if is_sure:
            _note_mistakes(plan, session, subtopic)


def with_conversations_marked(rows: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """Adds `in_conversation`: a session of any mode is of the origin "lesson"."""
    talk = Session.objects.filter(pk=OuterRef("origin_id"), mode=Mode.TALK)
    return rows.annotate(in_conversation=Q(origin=Attempt.Origin.LESSON) & Q(Exists(talk)))


def without_figures(question: str) -> str:
    return _FIGURE.sub("", question)


def _credited(plan: Plan, session: Session) -> Subtopic | None:
    assert plan.check
    number, syllabus = plan.check.verdict.subtopic or 0, plan.context.syllabus
    wanted = syllabus[number - 1].pk if 1 <= number <= len(syllabus) else plan.turn.subtopic_id
    if wanted == session.subtopic_id:
        return session.subtopic
    return Subtopic.objects.filter(pk=wanted or 0).first() or session.subtopic


def _record_attempt(plan: Plan, session: Session, subtopic: Subtopic, is_sure: bool) -> None:
    turn, message = plan.turn, plan.turn.user_message
    assert plan.check and message
    verdict, task = plan.check.verdict, session.open_task
    quote = quote_in(message.content, verdict.evidence)
    # A pass proves something only with the learner's own words, or their picture, behind it.
    is_checked = is_sure and (verdict.outcome != Outcome.RIGHT or bool(quote or message.picture))
    is_checked &= session.mode != Mode.TALK  # a conversation is practice, and sets no task
    attempt = Attempt(
        subtopic=subtopic,
        origin=Attempt.Origin.LESSON,
        origin_id=session.pk,
        answer_id=message.pk,
        task=_task_key(session, subtopic, message.pk),
        url=f"/sessions/{session.pk}#m{message.pk}",
        question=_ending(_question(plan)),
        words=message.content,
        mistakes=[mistake.what for mistake in verdict.mistakes] if is_sure else [],
        outcome=verdict.outcome if is_checked else Attempt.Outcome.UNCHECKED,
        aided=not is_unaided(verdict, task),
    )
    attempts.record(attempt, may_exist=plan.is_retry)
    if attempt.outcome == Outcome.RIGHT and not attempt.aided and attempt.words:
        turn.evidence = quote


def _task_key(session: Session, subtopic: Subtopic, message_id: int) -> str:
    if session.exercise_id:
        return f"exercise:{session.exercise_id}"
    if task_id := session.open_task.id:
        return f"message:{task_id}"
    # With no task open, as after a goodbye, an answer can only be to the last one.
    last = fetch(_LAST_TASK, Attempt.Origin.LESSON.value, session.pk, subtopic.pk)
    return last[0][0] if last else f"message:{message_id}"


def _note_mistakes(plan: Plan, session: Session, subtopic: Subtopic) -> None:
    assert plan.check
    turn, verdict = plan.turn, plan.check.verdict
    for mistake in new_mistakes(verdict, [Mistake(**noted) for noted in session.task_mistakes]):
        session.task_mistakes = [*session.task_mistakes, asdict(mistake)][-MAX_MISTAKES_PER_TASK:]
        add_notes(session.project, Note.Kind.MISTAKE, [mistake.what], f"session:{session.pk}")
        card_id = _make_card(turn, subtopic, mistake, _asking_paragraph(_question(plan)))
        turn.mistakes.append({**asdict(mistake), "card_id": card_id})


def new_mistakes(verdict: Verdict, noted: list[Mistake]) -> list[Mistake]:
    """On one task, a mistake with the wording or the correction of an earlier one is that one."""

    def parts(mistake: Mistake) -> set[tuple[str, str]]:
        texts = {"what": mistake.what, "correction": mistake.correction}
        return {(name, comparable(text)) for name, text in texts.items() if text}

    known = {part for mistake in noted for part in parts(mistake)}
    return [mistake for mistake in verdict.mistakes if known.isdisjoint(parts(mistake))]


def _make_card(turn: Turn, subtopic: Subtopic, mistake: Mistake, asked: str) -> int | None:
    with transaction.atomic():
        answers = mistake_made.send_robust(
            Turn,
            turn=turn,
            subtopic=subtopic,
            mistake=mistake.what,
            question=mistake.question or asked,
            correction=mistake.correction,
        )
        # A receiver's fault, which send_robust has logged, must not cost the learner the reply.
        if any(isinstance(answer, Exception) for _receiver, answer in answers):
            transaction.set_rollback(True)
            return None
    return next((answer for _receiver, answer in answers if isinstance(answer, int)), None)


def _question(plan: Plan) -> str:
    """The open task, or else the tutor's last message."""
    lesson = plan.context.lesson
    last = next((m.content for m in reversed(lesson.history) if m.role == "assistant"), "")
    return without_marks((lesson.open_task or {}).get("text") or last)


def _ending(question: str) -> str:
    """A figure is kept whole, and does not count towards the length."""
    start = len(question) - MAX_QUESTION_LENGTH
    for figure in reversed(list(_FIGURE.finditer(question))):
        if figure.end() > start:
            start -= len(figure[0])
    return question[max(start, 0) :]


def _asking_paragraph(text: str) -> str:
    """The teaching before it would give the answer away."""
    return next((part for part in reversed(text.split("\n\n")) if "?" in part), "")
