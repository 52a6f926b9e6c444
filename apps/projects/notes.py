"""What other apps have learned about the learner, written where the tutor reads it."""

from collections.abc import Iterable

from apps.core.database import fetch
from apps.projects.models import Note, Project

MAX_PER_PROMPT = 8


def add_notes(project: Project, kind: str, texts: Iterable[str], source: str) -> None:
    """Pass the most important first. A text that is noted again moves to the front."""
    fresh = list(dict.fromkeys(text.strip()[:300] for text in texts if text.strip()))
    project.notes.filter(text__in=fresh).delete()
    Note.objects.bulk_create(
        Note(project=project, kind=kind, text=text, source=source) for text in reversed(fresh)
    )


def latest_notes(project_id: int) -> list[str]:
    sql = "SELECT text FROM projects_note WHERE project_id = %s ORDER BY id DESC LIMIT %s"
    return [text for (text,) in fetch(sql, project_id, MAX_PER_PROMPT)]


def forget_notes(source: str) -> None:
    Note.objects.filter(source=source).delete()
