"""A session's life outside its turns: start, next cycle, method, rating, end."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.choices import Step
from apps.core.database import for_update, load
from apps.core.errors import Conflict
from apps.projects import attempts
from apps.projects.models import Attempt, ChatBriefing, Project, Subtopic
from apps.projects.notes import forget_notes
from apps.projects.profile import first_method, profile_of
from apps.projects.syllabus import key_of, subtopic_named
from apps.sessions import cycles, live
from apps.sessions.decision import Mode, Move, Task
from apps.sessions.homework.exercises import first_to_do
from apps.sessions.models import Rating, Session, Turn

CONCERN_LASTS = timedelta(hours=24)


@transaction.atomic
def start_session(
    project: Project,
    method: str = "",
    cycle_step: int | None = None,
    lang: str = "",
    conversation_id: int | None = None,
    subtopic_id: int | None = None,
    mode: str = Mode.LESSON,
    focus: dict[str, Any] | None = None,
    from_personal: bool = False,
) -> Session:
    """A new session takes up where the project's last one left off. It calls no model.

    `focus` is a missed answer to be taught: `{question, answer, expected}`.
    """
    briefing = ChatBriefing()
    if conversation_id is not None:
        briefings = ChatBriefing.objects.of(project.owner)
        briefing = get_object_or_404(briefings, conversation_id=conversation_id)
    session = Session(
        owner=project.owner,
        project=project,
        mode=mode,
        method=method or briefing.recommended_method or _usual_method(project),
        lang=lang or project.lang,
        conversation_id=conversation_id,
        from_personal=from_personal,
        follows_concern=_had_concern(project.owner_id),
    )
    if subtopic_id is not None:
        subtopic = get_object_or_404(project.subtopics, pk=subtopic_id)
    elif focus:
        subtopic = subtopic_named(project, "")
    elif mode == Mode.HOMEWORK:  # for the answers that the evaluator places nowhere in the syllabus
        subtopic = subtopic_named(project, project.topic)
    elif briefing.focus:
        subtopic = cycles.in_syllabus(project, briefing.focus)
    else:
        subtopic = _saved(cycles.upcoming(project))
    cycles.take_up(session, subtopic)
    if mode == Mode.HOMEWORK:
        cycles.take_up_exercise(session, first_to_do(project))
    elif focus:  # with no answer, there is no error to find
        session.focus, session.unchecked_steps = focus, []
        session.cycle_step = Step.ERROR if focus.get("answer") else Step.INPUT
    elif cycle_step:
        session.cycle_step, session.unchecked_steps = cycle_step, []
    session.save()
    return session


@transaction.atomic
def study(subtopic: Subtopic, known: bool = False) -> Session:
    """The open lesson on this subtopic, or a new one. If it is `known`, a new one's challenge."""
    project = subtopic.project
    if not known:
        lessons = project.sessions.filter(mode=Mode.LESSON, ended_at=None, offer_end=False)
        here = lessons.filter(subtopic=subtopic, cycle_step__gte=subtopic.step, imported=False)
        return here.order_by("updated_at").last() or start_session(project, subtopic_id=subtopic.pk)
    session = start_session(project, subtopic_id=subtopic.pk)
    if session.cycle_step < Step.REPEAT:
        cycles.set_task(session, Task(return_step=session.cycle_step))
        session.cycle_step = Step.REPEAT
        session.save()
    return session


def _had_concern(user_id: int) -> bool:
    since = timezone.now() - CONCERN_LASTS
    turns = Turn.objects.filter(session__owner=user_id, session__updated_at__gt=since)
    return turns.filter(move=Move.CARE, created_at__gt=since).exists()


def _usual_method(project: Project) -> str:
    """The project's last one, unless the questionnaire was answered since."""
    profile, last = profile_of(project.owner), project.sessions.order_by("updated_at", "pk").last()
    if last and not (profile.answered_at and profile.answered_at > last.updated_at):
        return last.method
    return first_method(profile)


def _saved(subtopic: Subtopic) -> Subtopic:
    """One titled like the topic stays out of the syllabus, since the opening may draft one."""
    stands_in = subtopic.key == key_of(subtopic.project.topic) and not subtopic.listed
    if subtopic.pk and not stands_in:
        return subtopic
    if not subtopic.pk and not subtopic.provisional:
        return cycles.in_syllabus(subtopic.project, subtopic.title)
    placeholder = subtopic_named(subtopic.project, subtopic.title)
    placeholder.provisional = True
    placeholder.save(update_fields=["provisional"])
    return placeholder


def locked(session_id: int) -> Session:
    """The session as it is now, held until the transaction ends."""
    if session_id > BigIntegerField.MAX_BIGINT:
        raise Http404
    for session in load(Session, f"WHERE id = %s {for_update()}", session_id):
        [session.project] = load(Project, "WHERE id = %s", session.project_id)
        if session.subtopic_id:
            [session.subtopic] = load(Subtopic, "WHERE id = %s", session.subtopic_id)
        return session
    raise Http404


def last_turn(session: Session) -> Turn | None:
    for turn in load(Turn, "WHERE session_id = %s ORDER BY id DESC LIMIT 1", session.pk):
        turn.session = session
        return turn
    return None


def require_active(session: Session) -> None:
    if session.ended_at:
        raise Conflict("session_ended", _("This session has ended. Start a new one to go on."))


def busy() -> Conflict:
    return Conflict("turn_in_progress", _("The tutor is still answering. Wait, or stop the reply."))


@transaction.atomic
def go_on(session: Session) -> Session:
    """Start the next cycle although the tutor suggested a break."""
    session = _idle(session)
    require_active(session)
    may_go_on = session.offer_end and session.has_cycles_left and session.mode == Mode.LESSON
    if not (may_go_on and cycles.begin_next_cycle(session)):
        raise Conflict("no_next_cycle", _("This session has no next cycle to start."))
    session.save()
    return session


@transaction.atomic
def switch_method(session: Session, method: str) -> Session:
    session = locked(session.pk)
    require_active(session)
    session.method, session.updated_at = method, timezone.now()
    session.save(update_fields=["method", "updated_at"])
    return session


@transaction.atomic
def rate(
    session: Session, understanding: int, stress: int, method_fit: int, notes: str = ""
) -> None:
    """Rating a session again once it has ended corrects its last rating."""
    rating = (session.ended_at and session.ratings.order_by("pk").last()) or Rating(session=session)
    rating.method, rating.notes = session.method, notes
    rating.understanding, rating.stress, rating.method_fit = understanding, stress, method_fit
    rating.save()


@transaction.atomic
def end_session(session: Session) -> Session:
    session = _idle(session)
    session.ended_at = session.ended_at or timezone.now()
    session.save(update_fields=["ended_at"])
    return session


def delete_session(session: Session) -> None:
    """With it go its attempts, and the mistakes that the tutor noted in it."""
    live.stop(session)
    with transaction.atomic():
        locked(session.pk)
        forget_notes(f"session:{session.pk}")
        attempts.forget(attempts.from_origin(Attempt.Origin.LESSON, session.pk))
        session.delete()


def _idle(session: Session) -> Session:
    session = locked(session.pk)
    if session.turns.filter(status=Turn.Status.RUNNING).exists():
        raise busy()
    return session
