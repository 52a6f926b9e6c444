"""The middle of a turn: from the check to a decision, and to the request for the tutor."""

from dataclasses import asdict, replace
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from apps.core.choices import Step
from apps.projects.models import Exercise, Subtopic
from apps.projects.syllabus import key_of
from apps.sessions import prompting
from apps.sessions.check import Check
from apps.sessions.context import about_homework
from apps.sessions.decision import Decision, Mode, Move, NoVerdict, decide, is_unaided
from apps.sessions.homework.exercises import following
from apps.sessions.models import Session
from apps.sessions.plan import Plan, Reply
from apps.sessions.sources import sources_for
from apps.sessions.verdict import Outcome, Verdict, Wish


def opening(plan: Plan) -> Reply:
    lesson, task = plan.context.lesson, plan.turn.session.open_task
    instruction = f"move_{Move.CHALLENGE}" if task.return_step else prompting.OPEN
    passages, links = sources_for(plan.context.materials, lesson, "", "")
    note = prompting.app_note(lesson, plan.prompts, instruction, passages=passages)
    return Reply(prompting.reply_call(lesson, plan.prompts, note), links)


def decision_for(session: Session, result: Verdict | NoVerdict) -> Decision:
    step = Step(session.cycle_step)
    decision = decide(result, step, session.open_task, settings.CONFIDENCE_THRESHOLD, session.mode)
    if session.offer_end and session.mode == Mode.LESSON:  # talking on does not undo a cycle
        move = Move.RESPOND if decision.move == Move.NEXT else decision.move
        return replace(decision, move=move, step=step, passed=False)
    return decision


def answer(plan: Plan) -> Reply:
    """Decide, and compose the reply. It reads the database, but changes nothing."""
    assert plan.check
    session, check, lesson = plan.turn.session, plan.check, plan.context.lesson
    subtopic, exercise = _destination(plan, check.verdict)
    result = check.result
    if _wants_to_change(check.verdict, session) and not (subtopic or exercise):
        result = replace(check.verdict, wish=Wish.NONE)  # they are there already
    decision = decision_for(session, result)
    if decision.move != Move.SWITCH:
        subtopic = None
        exercise = following(plan.context.sheet, session.exercise) if decision.solved else None
    completes = _completes(plan, decision, exercise)

    after = replace(lesson, step=decision.step)
    if subtopic:
        about = {"subtopic": subtopic.title, "difficulty": "", "mistake_to_teach": None}
        after = replace(lesson, step=Step(subtopic.step), context={**lesson.context, **about})
    elif exercise or decision.solved:
        sheet = plan.context.sheet
        for row in sheet:
            row.done |= decision.solved and row == session.exercise
        about = about_homework(sheet, exercise)
        after = replace(lesson, step=Step.ATTEMPT, context={**lesson.context, **about})

    passages, links = None, dict[str, str]()
    if decision.move not in (Move.CARE, Move.CLOSE):
        said = "" if plan.turn.button else lesson.history[-1].content
        passages, links = sources_for(plan.context.materials, after, said, check.verdict.search)
    instruction = _instruction(decision, check.verdict, completes)
    note = prompting.app_note(
        after, plan.prompts, instruction, _for_tutor(plan, decision), passages
    )
    call = prompting.reply_call(after, plan.prompts, note)
    evaluation = _evaluation(check, session, after.step)
    return Reply(call, links, decision, evaluation, subtopic, exercise, completes)


def _wants_to_change(verdict: Verdict, session: Session) -> bool:
    skips_exercise = verdict.wish == Wish.SKIP and session.mode == Mode.HOMEWORK
    return verdict.wish == Wish.SWITCH or skips_exercise


def _destination(plan: Plan, verdict: Verdict) -> tuple[Subtopic | None, Exercise | None]:
    session, sheet, button = plan.turn.session, plan.context.sheet, plan.turn.button or {}
    if not _wants_to_change(verdict, session):
        return None, None
    if session.mode == Mode.HOMEWORK:
        named = (
            row
            for number, row in enumerate(sheet, 1)
            if row.pk == button.get("exercise_id") or str(number) == verdict.wanted
        )
        exercise = next(named, None) or following(sheet, session.exercise)
        return None, None if exercise == session.exercise else exercise
    rows = session.project.subtopics
    if "subtopic_id" in button:
        subtopic = rows.filter(pk=button["subtopic_id"]).first()
    elif title := _title_of(verdict.wanted, plan) or plan.next_in_syllabus:
        subtopic = rows.filter(key=key_of(title)).first() or Subtopic(title=title)
    else:
        subtopic = None
    is_here = subtopic and subtopic.pk == session.subtopic_id and not session.offer_end
    return None if is_here else subtopic, None


def _title_of(wanted: str, plan: Plan) -> str:
    """The evaluator sees "3. Title", and may copy the number too, or give only that."""
    for number, row in enumerate(plan.context.syllabus, 1):
        if key_of(wanted) in (str(number), f"{number}. {row.key}"):
            return row.title
    return wanted


def _completes(plan: Plan, decision: Decision, next_exercise: Exercise | None) -> bool:
    """Only an answer given at the last step, passed by a real verdict, ends a cycle."""
    if plan.turn.session.mode == Mode.HOMEWORK:
        return decision.solved and next_exercise is None
    agreed = plan.transition is not None and plan.transition.cycle_complete
    return decision.passed and plan.turn.step == Step.INTEGRATE and agreed


def _instruction(decision: Decision, verdict: Verdict, completes: bool) -> str:
    if completes and decision.move == Move.NEXT:
        return prompting.FINISH
    solved_with_help = verdict.outcome == Outcome.RIGHT and not decision.task.hints
    if decision.move == Move.HINT and solved_with_help:
        return prompting.AGAIN
    return f"move_{decision.move}"


def _for_tutor(plan: Plan, decision: Decision) -> dict[str, Any]:
    assert plan.check
    verdict = plan.check.verdict
    if isinstance(plan.check.result, NoVerdict):
        return {"outcome": "unchecked"}
    if decision.move == Move.CARE:
        return {"concern": verdict.concern}
    is_sure = verdict.outcome == Outcome.NONE or decision.move != Move.PROBE
    told = {
        "outcome": verdict.outcome if is_sure else "unsure",
        "expected": verdict.expected,
        "reason": is_sure and verdict.reason,
        "mistakes": is_sure and [mistake.what for mistake in verdict.mistakes],
        "hints_given": plan.turn.session.open_task.hints,
        "task_is_open": bool(plan.turn.session.open_task.id),
    }
    return {name: value for name, value in told.items() if value}


def _evaluation(check: Check, session: Session, reached: Step) -> dict[str, Any]:
    verdict = check.verdict
    fallback = check.result == NoVerdict.UNREADABLE and session.mode == Mode.LESSON
    reason = verdict.reason
    if fallback:
        reason = _("The check of your answer could not be read, so you move on unchecked.")
    elif isinstance(check.result, NoVerdict):
        reason = _("Your answer could not be checked this time, so you stay on this step.")
    return {
        "outcome": verdict.outcome,
        "advance": verdict.advance or fallback,
        "confidence": verdict.confidence,
        "reason": reason,
        "suggested_step": int(verdict.suggested_step or reached),
        "evidence": verdict.evidence,
        "aided": not is_unaided(verdict, session.open_task),
        "wish": verdict.wish,
        "concern": verdict.concern,
        "mistakes": [asdict(mistake) for mistake in verdict.mistakes],
        "mistake": verdict.mistakes[0].what if verdict.mistakes else None,
        "fallback_used": fallback,
        "applied": fallback or verdict.confidence >= settings.CONFIDENCE_THRESHOLD,
        "from_step": session.cycle_step,
        "to_step": int(reached),
        "error": check.error,
    }
