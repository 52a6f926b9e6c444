"""Cards and questions are filed under a subtopic by its title or id, or under none."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from apps.core.errors import AppError
from apps.projects.models import TITLE_LENGTH, Project, Subtopic
from apps.projects.syllabus import subtopics_named


def title_of(subtopic: Subtopic | None) -> str:
    return subtopic.title if subtopic else ""


def subtopics_for(project: Project, titles: Iterable[str]) -> dict[str, Subtopic | None]:
    """A blank title is none. Call it in the transaction that stores what points to them."""
    wanted = dict.fromkeys(titles)
    named = [title for title in wanted if title.strip()]
    return {**wanted, **(subtopics_named(project, named) if named else {})}


def subtopic_for(project: Project, title: str) -> Subtopic | None:
    return subtopics_for(project, [title])[title]


def requested_title(project: Project, fields: Mapping[str, Any], now: Subtopic | None) -> str:
    """From `subtopic_id` if that changes, so a client may send back all that it read."""
    current = now.pk if now else None
    wanted = fields.get("subtopic_id", current)
    if wanted == current:
        return fields.get("subtopic", title_of(now))
    if wanted is None:
        return ""
    if subtopic := project.subtopics.filter(pk=wanted).first():
        return subtopic.title
    raise AppError("invalid", _("This project has no such subtopic."))


class SubtopicTitle(serializers.CharField):
    """A subtopic as its title, which is empty for none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=TITLE_LENGTH, allow_blank=True, required=False, **options)

    def get_attribute(self, instance: Any) -> str:
        return title_of(instance.subtopic)
