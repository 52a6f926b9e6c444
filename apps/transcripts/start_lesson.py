"""From an analysis to a lesson that starts where the chat left the learner."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.choices import current_language
from apps.core.errors import Conflict
from apps.materials.syllabus import extend_syllabus
from apps.projects.models import TITLE_LENGTH, Note, Project
from apps.projects.notes import add_notes
from apps.sessions.lifecycle import start_session
from apps.sessions.models import Session
from apps.transcripts.models import Analysis, Conversation

_NOTES_OF_EACH_KIND = 4  # the tutor reads only the latest few


@transaction.atomic
def start_from(chat: Conversation, project: Project | None = None) -> Session:
    """In the given project, or the one that this chat started before, or a new one."""
    chat = Conversation.objects.select_for_update().get(pk=chat.pk)
    analysis = Analysis.objects.filter(conversation=chat).first()
    if analysis is None:
        raise Conflict("not_analysed", _("Analyse this chat first."))
    project = project or chat.project or new_project(chat)
    if project != chat.project:  # once: lessons that the learner has since deleted stay deleted
        _tie(chat, analysis, project)
    source = f"conversation:{chat.pk}"
    add_notes(project, Note.Kind.MISTAKE, analysis.error_patterns[:_NOTES_OF_EACH_KIND], source)
    add_notes(project, Note.Kind.WEAKNESS, analysis.weaknesses[:_NOTES_OF_EACH_KIND], source)
    return start_session(project, conversation_id=chat.pk)


def new_project(chat: Conversation) -> Project:
    """A project on what this chat was about. A chat that has none yet is tied to it."""
    analysis = Analysis.objects.filter(conversation=chat).first()
    project = Project.objects.create(
        owner=chat.owner,
        topic=(analysis and analysis.topic) or str(chat)[:TITLE_LENGTH],
        lang=current_language(),
        learning_language=analysis.learning_language if analysis else "",
    )
    if analysis and not chat.project_id:
        _tie(chat, analysis, project)
    return project


def _tie(chat: Conversation, analysis: Analysis, project: Project) -> None:
    extend_syllabus(project, analysis.suggested_curriculum)
    chat.project = project
    chat.save(update_fields=["project"])
