"""The learner's materials in a turn: the passages that the tutor is given, and may cite."""

from collections.abc import Sequence
from typing import Any

from apps.materials.citations import links_to
from apps.materials.models import Material
from apps.materials.retrieval import as_prompt_data, passages_for
from apps.sessions.prompting import Lesson


def sources_for(
    materials: Sequence[Material], lesson: Lesson, answer: str, search: str
) -> tuple[list[Any] | None, dict[str, str]]:
    """The passages as data for the prompt, and their links. None for a project with no material."""
    if not materials:
        return None, {}
    asked = next((m.content for m in reversed(lesson.history) if m.role == "assistant"), "")
    subject = (lesson.context.get("exercise") or {}).get("text") or lesson.context["subtopic"]
    passages = passages_for(materials, lesson.lang, subject, asked, answer, search)
    return as_prompt_data(passages), links_to(passages)
