"""What the tutor's sessions say about a project."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from apps.sessions.models import Turn


class Taught(NamedTuple):
    at: datetime
    method: str


def attempts(project_id: int) -> QuerySet[Turn]:
    """Turns in which the learner said something. Imported history is nobody's evidence."""
    return Turn.objects.filter(
        session__project=project_id, session__imported=False, user_message__isnull=False
    )


def last_lesson(project_id: int, subtopic: str) -> Taught | None:
    turns = attempts(project_id).filter(subtopic__iexact=subtopic).order_by("pk")
    found = turns.values_list("created_at", "method").last()
    return Taught(*found) if found else None
