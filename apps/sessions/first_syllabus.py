"""A project with no syllabus gets a short one as its first lesson opens."""

from django.db import transaction

from apps.core.quoting import quoted
from apps.generations.call import Call, Unusable
from apps.generations.json_parsing import read_as
from apps.materials.syllabus import Draft, outlines
from apps.projects.models import LearnedLanguage, Project
from apps.projects.syllabus import add_subtopic, listed, replace_syllabus
from apps.prompts.library import prompt
from apps.providers.types import Message
from apps.sessions.context import Context, context_of
from apps.sessions.decision import Mode
from apps.sessions.lifecycle import locked
from apps.sessions.models import Session
from apps.sessions.plan import Plan
from apps.sessions.prompting import LANGUAGE_NAMES, STABLE

MAX_TOKENS, MAX_SUBTOPICS = 400, 12


class FirstDraft(Draft):
    learning_language: str | None = None


def is_missing(session: Session) -> bool:
    subtopic = session.subtopic
    is_placeholder = subtopic is not None and subtopic.provisional and not subtopic.listed
    return is_placeholder and session.mode == Mode.LESSON


def draft_call(context: Context) -> Call:
    known = context.lesson.known
    content = quoted("project", {name: known[name] for name in STABLE if name in known})
    if context.materials:
        content += "\n" + quoted("materials", list(outlines(list(context.materials))))
    system = prompt("sessions.syllabus", language=LANGUAGE_NAMES[context.lesson.lang])
    schema = FirstDraft.model_json_schema()
    return Call("syllabus", system, [Message("user", content)], MAX_TOKENS, schema)


@transaction.atomic
def adopt(plan: Plan, answer: str) -> None:
    """Store the draft, unless the learner has written a syllabus meanwhile, and start on it."""
    session = locked(plan.turn.session_id)
    if not listed(session.project_id).exists():
        try:
            _store(session.project, read_as(FirstDraft, answer))
        except Unusable:
            if not plan.action.stopped:
                use_placeholder(session)
    plan.turn.session = session = locked(session.pk)
    plan.turn.subtopic, plan.turn.step = session.subtopic, session.cycle_step
    plan.context = context_of(session)


def _store(project: Project, draft: FirstDraft) -> None:
    replace_syllabus(project, draft.subtopics[:MAX_SUBTOPICS])
    language = (draft.learning_language or "").lower()
    if language in LearnedLanguage.values and not project.is_language:
        project.learning_language = language
        project.save(update_fields=["learning_language"])


def use_placeholder(session: Session) -> None:
    """The subtopic that is titled like the topic becomes the syllabus's first."""
    session.subtopic = add_subtopic(session.project, session.title)
