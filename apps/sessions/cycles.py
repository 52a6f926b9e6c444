"""Where a session stands: its subtopic, its cycle and its step. The caller saves the session."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from apps.core.choices import Step
from apps.core.errors import AppError
from apps.projects.models import Attempt, Exercise, Project, Subtopic
from apps.projects.syllabus import (
    add_subtopic,
    change_subtopic,
    key_of,
    listed,
    subtopic_named,
)
from apps.sessions.decision import Mode, Task
from apps.sessions.models import Message, Session
from apps.sessions.transition import Transition


def take_up(session: Session, subtopic: Subtopic) -> None:
    """Go to the step at which this subtopic was left."""
    session.subtopic, session.proposal, session.focus = subtopic, None, None
    session.offer_end, session.difficulty = False, "same"
    if session.mode == Mode.LESSON:
        session.cycle_step, session.unchecked_steps = subtopic.step, list(subtopic.unchecked_steps)
    set_task(session, Task())


def begin_cycle(session: Session, subtopic: Subtopic, asked_for: bool = False) -> None:
    session.cycle_count += 1
    session.free_cycles += asked_for
    take_up(session, subtopic)


def take_up_exercise(session: Session, exercise: Exercise | None) -> None:
    """Help on an exercise counts for good, even if it was left for later."""
    session.exercise, session.cycle_step, session.offer_end = exercise, Step.ATTEMPT, not exercise
    set_task(session, Task(hints=int(bool(exercise and exercise.helped))))


def set_task(session: Session, task: Task, is_new: bool = True) -> None:
    session.task = asdict(task)
    if is_new:
        session.task_mistakes = []


def move_to(session: Session, step: Step, unchecked: bool) -> None:
    """With `unchecked`, this step, and any that a challenge leapt, pass with no verdict."""
    passed = range(session.open_task.return_step or session.cycle_step, session.cycle_step + 1)
    marked = {*session.unchecked_steps, *(passed if unchecked else ())}
    session.cycle_step = step
    session.unchecked_steps = sorted(number for number in marked if number < step)
    if step != Step.INTEGRATE:
        session.proposal = None


def remember_step(session: Session) -> None:
    """A challenge's step is not earned yet, and a lesson on one mistake has steps of its own."""
    subtopic = session.subtopic
    if subtopic and session.mode == Mode.LESSON and not (session.offer_end or session.focus):
        place = (session.open_task.return_step or session.cycle_step, session.unchecked_steps)
        if place != (subtopic.step, subtopic.unchecked_steps):
            subtopic.step, subtopic.unchecked_steps = place
            subtopic.save(update_fields=["step", "unchecked_steps"])


def name_placeholder(session: Session, transition: Transition) -> None:
    if session.subtopic and session.subtopic.provisional and transition.title:
        with suppress(AppError):  # another subtopic has that title
            change_subtopic(session.subtopic, title=transition.title)


def complete_cycle(session: Session, transition: Transition) -> None:
    """Coming back to the subtopic starts with a task to do alone."""
    summary = {"subtopic": session.title, "summary": transition.summary}
    session.summaries = [*session.summaries, summary]
    session.offer_end = True
    Subtopic.objects.filter(pk=session.subtopic_id or 0).update(
        covered_at=timezone.now(), step=Step.REPEAT, unchecked_steps=[]
    )


def begin_next_cycle(session: Session) -> bool:
    """Go on from a complete cycle, if the syllabus or the transition names a subtopic."""
    proposal = session.proposal or {}
    subtopic = next_uncovered(list(listed(session.project_id)), session.subtopic_id)
    if not subtopic and proposal.get("next_topic"):
        subtopic = in_syllabus(session.project, proposal["next_topic"])
    if subtopic:
        begin_cycle(session, subtopic)
        session.difficulty = proposal.get("difficulty_adjustment", "same")
    return subtopic is not None


def next_uncovered(syllabus: Sequence[Subtopic], after_id: int | None) -> Subtopic | None:
    """What was skipped on the way to this subtopic comes after all that follows it."""
    ids = [row.pk for row in syllabus]
    at = ids.index(after_id) if after_id in ids else -1
    in_turn = [*syllabus[at + 1 :], *syllabus[: max(at, 0)]]
    return next((row for row in in_turn if not row.covered_at), None)


def in_syllabus(project: Project, title: str) -> Subtopic:
    """The subtopic with this title, added to the syllabus if that has room."""
    with suppress(AppError):
        return add_subtopic(project, title)
    return subtopic_named(project, title)


def upcoming(project: Project) -> Subtopic:
    """What the project's next lesson is about. It is unsaved if no row has its title yet."""
    lessons = project.sessions.filter(mode=Mode.LESSON, focus__isnull=True).select_related(
        "subtopic"
    )
    begun = Exists(Message.objects.filter(session=OuterRef("pk")))
    last = lessons.filter(begun).order_by("updated_at", "pk").last()
    left, rows = last.subtopic if last else None, listed(project.pk)
    if missed := _missed_in_placement(rows, since=last):
        return missed
    is_unfinished = last and not last.offer_end
    if left and left.title and is_unfinished and (left.listed or not rows.exists()):
        return left
    if first := next_uncovered(list(rows), left.pk if left and last and last.offer_end else None):
        return first
    if weak := rows.filter(needs_work=True).first():
        return weak
    proposed = (last.proposal or {}).get("next_topic") if last and last.offer_end else ""
    if not proposed and (again := rows.first()):
        return again
    title = proposed or project.topic
    found = project.subtopics.filter(key=key_of(title)).first()
    return found or Subtopic(project=project, title=title, provisional=not proposed)


def _missed_in_placement(rows: QuerySet[Subtopic], since: Session | None) -> Subtopic | None:
    checks = Attempt.objects.filter(subtopic=OuterRef("pk"), origin=Attempt.Origin.PLACEMENT)
    checks = checks.filter(created_at__gt=since.updated_at) if since else checks
    return rows.filter(Exists(checks), needs_work=True).first()
