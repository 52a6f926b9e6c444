"""Gathering what the tutor should know on this turn. Its cost does not grow with the session."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField

from apps.core.choices import Step
from apps.core.database import load
from apps.materials.citations import as_marks
from apps.materials.models import Material
from apps.materials.retrieval import catalogue
from apps.materials.search import searchable
from apps.projects.models import ChatBriefing, Exercise, Subtopic
from apps.projects.notes import latest_notes
from apps.providers import types
from apps.sessions.access import is_shared
from apps.sessions.decision import Mode
from apps.sessions.homework.exercises import sheet_of
from apps.sessions.models import Message, Session
from apps.sessions.pictures import read
from apps.sessions.prompting import HISTORY_MESSAGES, Lesson

# The history's start moves in jumps: sliding on every turn, it would miss every prompt cache.
HISTORY_AFTER_JUMP = 16
PICTURES_SENT, PICTURES_WITHIN_MESSAGES = 2, 6
OTHER_EXERCISE_LENGTH = 200
_PICTURE_GONE = "(A picture was attached here. It is no longer shown.)"
_HISTORY = f"""WHERE session_id = %s AND id BETWEEN %s AND %s
    ORDER BY id DESC LIMIT {HISTORY_MESSAGES + 1}"""
_SYLLABUS = "WHERE project_id = %s AND listed ORDER BY position, id"


@dataclass(frozen=True)
class Context:
    """A lesson, with the rows that it was read from."""

    lesson: Lesson
    syllabus: Sequence[Subtopic]
    sheet: Sequence[Exercise]
    materials: Sequence[Material]
    history_from: int
    previous_message_id: int  # the last one before this turn's; 0 for none


def context_of(session: Session, up_to: Message | None = None, pictures: bool = True) -> Context:
    """The lesson as it stands, or as it stood at this message."""
    last_id = up_to.pk if up_to else BigIntegerField.MAX_BIGINT
    latest = load(Message, _HISTORY, session.pk, session.history_from, last_id)
    latest = latest[: HISTORY_AFTER_JUMP if len(latest) > HISTORY_MESSAGES else None][::-1]
    syllabus = load(Subtopic, _SYLLABUS, session.project_id)
    sheet = sheet_of(session.exercise) if session.exercise else []
    materials = searchable(session.project_id)
    known = _about_learner(session) | {
        "syllabus": [f"{number}. {row.title}" for number, row in enumerate(syllabus, 1)],
        "materials": catalogue(materials),
        "subtopic": session.title,
        **about_homework(sheet, session.exercise),
    }
    lesson = Lesson(
        session.method,
        Step(session.cycle_step),
        session.lang,
        known,
        _history(latest, pictures),
        session.mode,
        _open_task(session, latest),
    )
    previous = next((message.pk for message in reversed(latest) if message != up_to), 0)
    return Context(lesson, syllabus, sheet, materials, latest[0].pk if latest else 0, previous)


def about_homework(sheet: Sequence[Exercise], current: Exercise | None) -> dict[str, Any]:
    entries = [
        {"number": number, "text": row.text[:OTHER_EXERCISE_LENGTH], "done": row.done}
        for number, row in enumerate(sheet, 1)
    ]
    if current not in sheet:
        return {"exercises": entries, "exercise": None}
    assert current
    return {
        "exercises": entries,
        "exercise": {"number": sheet.index(current) + 1, "text": current.text},
    }


def _history(messages: Sequence[Message], with_pictures: bool) -> list[types.Message]:
    recent = [m for m in messages[-PICTURES_WITHIN_MESSAGES:] if m.picture and with_pictures]

    def for_model(message: Message) -> types.Message:
        role: Any = message.role
        text = as_marks(message.content)
        if message in recent[-PICTURES_SENT:]:
            return types.Message(role, text, (read(message.picture),))
        return types.Message(role, f"{text}\n{_PICTURE_GONE}".lstrip() if message.picture else text)

    return [for_model(message) for message in messages]


def _open_task(session: Session, latest: Sequence[Message]) -> dict[str, Any] | None:
    task = session.open_task
    if session.mode == Mode.HOMEWORK and session.exercise:
        text = session.exercise.text
    elif task.id:
        setter = next((m for m in latest if m.pk == task.id), None)
        setter = setter or session.messages.filter(pk=task.id).first()
        text = as_marks(setter.content) if setter else ""
    else:
        return None
    help_given = {"hints_given": task.hints, "misses": task.misses}
    return {"text": text, **help_given, "mistakes_noted": session.task_mistakes}


def _about_learner(session: Session) -> dict[str, Any]:
    project = session.project
    level, weaknesses = _from_chat(session)
    return {
        "topic": project.topic,
        "goal": project.goal,
        "current_problem": project.current_problem,
        "language_being_learned": project.learning_language,
        "target_date": str(project.target_date or ""),
        "note_to_tutor": project.tutor_note,
        "level": level,
        "earlier_cycles": session.summaries[-session.max_cycles :],
        "difficulty": "" if session.difficulty == "same" else session.difficulty,
        "known_mistakes": list(dict.fromkeys([*weaknesses, *latest_notes(project.pk)])),
        "mistake_to_teach": session.focus,
        "conversation_mode_exists": session.offers_talk,
        # Not where a teacher reads along: the tutor's question would give it away.
        "earlier_concern": session.follows_concern and not is_shared(session),
    }


def _from_chat(session: Session) -> tuple[str, list[str]]:
    if session.conversation_id is None:
        return "", []
    found = ChatBriefing.objects.filter(conversation_id=session.conversation_id).first()
    return (found.level, [*found.weaknesses[:5], *found.error_patterns[:5]]) if found else ("", [])
