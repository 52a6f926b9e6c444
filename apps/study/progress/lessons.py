"""When a subtopic was last taught."""

from datetime import datetime
from typing import NamedTuple

from apps.projects.models import Subtopic
from apps.sessions.models import Turn


class Taught(NamedTuple):
    at: datetime
    method: str


def last_lesson(project_id: int, subtopic: Subtopic | None) -> Taught | None:
    """Any turn counts, since an opening teaches too. Imported history does not."""
    turns = Turn.objects.filter(session__project=project_id, session__imported=False)
    if Turn._meta.get_field("subtopic").is_relation:
        turns = turns.filter(subtopic=subtopic)
    else:
        turns = turns.filter(subtopic__iexact=str(subtopic or ""))
    found = turns.order_by("pk").values_list("created_at", "method").last()
    return Taught(*found) if found else None
