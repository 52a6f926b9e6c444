"""What other apps have learned about the learner, written where the tutor reads it."""

from collections.abc import Iterable

from django.db.models import QuerySet

from apps.projects.models import Note, Project

MAX_PER_PROMPT = 8


def add_notes(project: Project, kind: str, texts: Iterable[str], source: str) -> None:
    """Pass the most important first. A text that is noted again moves to the front."""
    fresh = list(dict.fromkeys(text.strip()[:300] for text in texts if text.strip()))
    project.notes.filter(text__in=fresh).delete()
    Note.objects.bulk_create(
        Note(project=project, kind=kind, text=text, source=source) for text in reversed(fresh)
    )


def latest_notes(project_id: int) -> QuerySet[Note, str]:
    notes = Note.objects.filter(project=project_id).order_by("-pk")
    return notes.values_list("text", flat=True)[:MAX_PER_PROMPT]


def forget_notes(source: str) -> None:
    Note.objects.filter(source=source).delete()
