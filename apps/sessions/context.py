"""Gathering what the tutor should know on this turn. Its cost does not grow with the session."""

import sys
from typing import Any

from django.db.models import QuerySet

from apps.core.choices import Step
from apps.materials.citations import as_marks
from apps.projects.models import ChatBriefing, Profile
from apps.projects.notes import latest_notes
from apps.projects.profile import best_recalled, preferred
from apps.providers import types
from apps.sessions.models import Message, Session
from apps.sessions.prompting import HISTORY_MESSAGES, Lesson


def lesson_of(session: Session, up_to: Message | None = None) -> Lesson:
    """The lesson as it stands, or as it stood at this message."""
    latest = list(_latest_messages(session.pk, up_to.pk if up_to else sys.maxsize))
    history = [types.Message(role, as_marks(content)) for role, content in latest][::-1]
    return Lesson(session.method, Step(session.cycle_step), session.lang, _known(session), history)


def _known(session: Session) -> dict[str, Any]:
    """From what changes least to what changes most."""
    project = session.project
    level, weaknesses = _from_chat(session)
    return {
        "topic": project.topic,
        "goal": project.goal,
        "current_problem": project.current_problem,
        "language_being_learned": project.learning_language,
        "target_date": str(project.target_date or ""),
        "preferred_method": _preferred_method(session.owner_id),
        "level": level,
        "earlier_cycles": session.summaries,
        "subtopic": session.subtopic,
        "difficulty": "" if session.difficulty == "same" else session.difficulty,
        "known_mistakes": list(dict.fromkeys([*weaknesses, *latest_notes(project.pk)])),
    }


def _preferred_method(user_id: int) -> str:
    for weights, recall in _profile(user_id):
        return str(best_recalled(recall) or preferred(weights) or "")
    return ""


def _from_chat(session: Session) -> tuple[str, list[str]]:
    if session.conversation_id is None:
        return "", []
    found = ChatBriefing.objects.filter(conversation_id=session.conversation_id).first()
    return (found.level, [*found.weaknesses[:5], *found.error_patterns[:5]]) if found else ("", [])


def _latest_messages(session_id: int, last_id: int) -> QuerySet[Message, tuple[Any, str]]:
    rows = Message.objects.filter(session=session_id, pk__lte=last_id).order_by("-pk")
    return rows.values_list("role", "content")[:HISTORY_MESSAGES]


def _profile(user_id: int) -> QuerySet[Profile, tuple[Any, Any]]:
    return Profile.objects.filter(pk=user_id).values_list("weights", "recall")
