"""A session's life outside its turns: start, next cycle, method, rating, end."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.choices import Step
from apps.core.errors import Conflict
from apps.projects.models import ChatBriefing, Project
from apps.projects.notes import forget_notes
from apps.projects.profile import first_method, profile_of
from apps.projects.syllabus import next_subtopic
from apps.sessions import live
from apps.sessions.models import Rating, Session, Turn


def start_session(
    project: Project,
    method: str = "",
    cycle_step: int = Step.INPUT,
    lang: str = "",
    conversation_id: int | None = None,
) -> Session:
    """A new session takes up where the project's last one left off. It calls no model."""
    briefing = ChatBriefing()
    if conversation_id is not None:
        briefings = ChatBriefing.objects.of(project.owner).filter(conversation_id=conversation_id)
        if not (found := briefings.first()):
            raise Http404
        briefing = found
    last = project.sessions.order_by("-pk").first() or Session()
    left_at = (last.proposal or {}).get("next_topic", "") if last.offer_end else last.subtopic
    return Session.objects.create(
        owner=project.owner,
        project=project,
        method=method
        or briefing.recommended_method
        or last.method
        or first_method(profile_of(project.owner)),
        lang=lang or project.lang,
        cycle_step=cycle_step,
        conversation_id=conversation_id,
        subtopic=briefing.focus or next_subtopic(project.pk) or left_at,
    )


def locked(session_id: int) -> Session:
    """The session as it is now, held until the transaction ends."""
    for session in _for_update(session_id):
        return session
    raise Http404


def _for_update(session_id: int) -> QuerySet[Session]:
    sessions = Session.objects.select_related("project").select_for_update(of=["self"])
    return sessions.filter(pk=session_id)


def last_turn(session: Session) -> Turn | None:
    return Turn.objects.filter(session=session).last()


def require_active(session: Session) -> None:
    if session.ended_at:
        raise Conflict("session_ended", _("This session has ended. Start a new one to go on."))


def busy() -> Conflict:
    return Conflict("turn_in_progress", _("The tutor is still answering. Wait, or stop the reply."))


def begin_next_cycle(session: Session) -> None:
    """Move a session whose cycle is complete on to the proposed subtopic. The caller saves it."""
    proposal = session.proposal or {}
    session.cycle_count += 1
    session.cycle_step = Step.INPUT
    session.subtopic = next_subtopic(session.project_id) or proposal.get("next_topic", "")
    session.difficulty = proposal.get("difficulty_adjustment", "same")
    session.proposal = None


@transaction.atomic
def go_on(session: Session) -> Session:
    """Start the next cycle although the tutor suggested a break."""
    session = _idle(session)
    require_active(session)
    if not session.offer_end or session.cycle_count >= session.max_cycles:
        raise Conflict("no_next_cycle", _("This session has no next cycle to start."))
    begin_next_cycle(session)
    session.save()
    return session


@transaction.atomic
def switch_method(session: Session, method: str) -> Session:
    session = locked(session.pk)
    require_active(session)
    session.method = method
    session.save(update_fields=["method"])
    return session


def rate(
    session: Session, understanding: int, stress: int, method_fit: int, notes: str = ""
) -> None:
    Rating.objects.create(
        session=session,
        method=session.method,
        understanding=understanding,
        stress=stress,
        method_fit=method_fit,
        notes=notes,
    )


@transaction.atomic
def end_session(session: Session) -> Session:
    session = _idle(session)
    session.ended_at = session.ended_at or timezone.now()
    session.save(update_fields=["ended_at"])
    return session


def delete_session(session: Session) -> None:
    """With it go the mistakes that the tutor noted in it."""
    live.stop(session)
    with transaction.atomic():
        forget_notes(f"session:{session.pk}")
        session.delete()


def _idle(session: Session) -> Session:
    session = locked(session.pk)
    if session.turns.filter(status=Turn.Status.RUNNING).exists():
        raise busy()
    return session
