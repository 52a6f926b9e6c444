"""When a subtopic was last taught."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from apps.projects.models import Subtopic
from apps.sessions.models import Turn

_NO_SUBTOPIC = Q(subtopic=None) | Q(subtopic__key="")


class Taught(NamedTuple):
    at: datetime
    method: str


def last_lesson(project_id: int, subtopic: Subtopic | None) -> Taught | None:
    """Any turn counts, since an opening teaches too. Imported history does not."""
    turns = Turn.objects.filter(session__project=project_id, session__imported=False)
    turns = turns.filter(subtopic=subtopic) if subtopic else turns.filter(_NO_SUBTOPIC)
    found = turns.order_by("pk").values_list("created_at", "method").last()
    return Taught(*found) if found else None
