"""From an analysis to a lesson that starts where the chat left the learner."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.choices import current_language
from apps.core.errors import Conflict
from apps.materials.syllabus import extend_syllabus
from apps.projects.models import Note, Project
from apps.projects.notes import add_notes
from apps.sessions.lessons import start_session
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
    project = project or chat.project or _new_project(chat, analysis)
    if project != chat.project:  # once: lessons that the learner has since deleted stay deleted
        extend_syllabus(project, analysis.suggested_curriculum)
        chat.project = project
        chat.save(update_fields=["project"])
    source = f"conversation:{chat.pk}"
    add_notes(project, Note.Kind.MISTAKE, analysis.error_patterns[:_NOTES_OF_EACH_KIND], source)
    add_notes(project, Note.Kind.WEAKNESS, analysis.weaknesses[:_NOTES_OF_EACH_KIND], source)
    return start_session(project, conversation_id=chat.pk)


def _new_project(chat: Conversation, analysis: Analysis) -> Project:
    return Project.objects.create(
        owner=chat.owner,
        topic=analysis.topic or str(chat),
        lang=current_language(),
        learning_language=analysis.learning_language,
    )
