"""Drafting a project's syllabus from its goal or from its materials."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Left
from django.urls import reverse
from django.utils.translation import get_language_info
from django.utils.translation import gettext as _
from pydantic import BaseModel, field_validator

from apps.core.errors import AppError, Conflict
from apps.core.quoting import quoted
from apps.generations.actions import action_of, submit_action
from apps.generations.call import Call
from apps.generations.gateway import ask
from apps.jobs.models import OPEN, Job
from apps.jobs.run import Run
from apps.materials.models import Material
from apps.materials.reading import WAIT_SECONDS
from apps.materials.search import searchable
from apps.projects.models import TITLE_LENGTH, Project
from apps.projects.syllabus import MAX_SUBTOPICS, add_subtopics, listed, replace_syllabus
from apps.prompts.library import prompt
from apps.providers.types import Message

KIND = "materials.syllabus"
SOURCES = ("goal", "materials")
MAX_TOKENS = 1500
_BEGINNINGS, _SAMPLES, _SAMPLE_LENGTH = 8000, 100, 140  # characters and passages, of all materials


class Draft(BaseModel):
    subtopics: list[str]

    @field_validator("subtopics")
    @classmethod
    def tidied(cls, titles: list[str]) -> list[str]:
        kept: dict[str, str] = {}
        for title in filter(None, map(str.strip, titles)):
            kept.setdefault(title.casefold(), title[:TITLE_LENGTH])
        if kept:
            return list(kept.values())[:MAX_SUBTOPICS]
        raise ValueError("Give at least one subtopic.")


def start_draft(project: Project, source: str, replace: bool) -> Job:
    if source == "materials" and not _is_reading(project):
        _require_materials(project)
    if (titles := _titles(project)) and not replace:
        detail = _("This project already has a syllabus. Send “replace” to draft another.")
        raise Conflict("has_syllabus", detail)
    payload = {"project_id": project.pk, "source": source, "replaces": titles}
    url = reverse("projects:syllabus", args=[project.pk])
    expected = _call(project, source).max_usage
    return submit_action(
        project.owner, KIND, payload, expected=expected, url=url, once=True, subject=project.topic
    )


def running_draft(project: Project) -> Job | None:
    jobs = Job.objects.filter(owner=project.owner_id, kind=KIND, status__in=OPEN)
    return jobs.filter(payload__project_id=project.pk).order_by("pk").last()


def draft(run: Run) -> dict[str, Any]:
    replaces = run.payload["replaces"]

    def drafted() -> list[str]:
        project = _project_of(run)
        if run.payload["source"] == "materials":
            if _is_reading(project):
                run.postpone(WAIT_SECONDS, _("Waiting for your materials to be read"))
            _require_materials(project)
        call = _call(project, run.payload["source"])
        return ask(action_of(run), call, Draft, repair=True, fresh=bool(replaces)).value.subtopics

    def stored() -> list[str]:
        project = _project_of(run, locked=True)
        # The learner agreed to lose the list as it was, not what they have written since.
        if not (_titles(project) == replaces and _replaced(project, titles)):
            extend_syllabus(project, titles)
        return _titles(project)

    titles = run.checkpoint("draft", drafted)
    return {"project_id": run.payload["project_id"], "subtopics": run.store("stored", stored)}


def _replaced(project: Project, titles: list[str]) -> bool:
    """False for a syllabus that must stay, as a teacher's does."""
    try:
        with transaction.atomic():
            replace_syllabus(project, titles)
    except Conflict:
        return False
    return True


@transaction.atomic
def extend_syllabus(project: Project, titles: list[str]) -> None:
    """Add the new ones at the end, as far as there is room."""
    have = _titles(project)
    known = {title.casefold() for title in have}
    new = [title for title in titles if title.casefold() not in known]
    add_subtopics(project, new[: max(0, MAX_SUBTOPICS - len(have))])


def _titles(project: Project) -> list[str]:
    return list(listed(project.pk).values_list("title", flat=True))


def _is_reading(project: Project) -> bool:
    is_open = Q(job__status__in=OPEN) | Q(document__job__status__in=OPEN)
    return project.materials.filter(is_open).exists()


def _require_materials(project: Project) -> None:
    if not project.materials.filter(document__passage_count__gt=0).exists():
        detail = _("This project has no material with text yet. Add some under Materials.")
        raise AppError("no_materials", detail)


def _project_of(run: Run, locked: bool = False) -> Project:
    projects = Project.objects.select_for_update() if locked else Project.objects.all()
    if project := projects.filter(pk=run.payload["project_id"]).first():
        return project
    raise AppError("not_found", _("This project has been deleted."))


def _call(project: Project, source: str) -> Call:
    names = ("topic", "goal", "current_problem", "learning_language")
    content = quoted("project", {name: getattr(project, name) for name in names})
    if source == "materials":
        content += "\n" + quoted("materials", list(outlines(searchable(project.pk))))
    system = prompt("materials.syllabus", language=get_language_info(project.lang)["name"])
    return Call("syllabus", system, [Message("user", content)], MAX_TOKENS)


def outlines(materials: list[Material]) -> Iterator[dict[str, Any]]:
    """The beginning, where a table of contents would be, and evenly spread samples of the rest."""
    materials = [material for material in materials if material.document.passage_count]
    total = sum(material.document.passage_count for material in materials)
    for material in materials:
        passages = material.passages
        beginning = "\n".join(passages.values_list("text", flat=True)[:12])
        openings = passages.values_list("page", "heading", Left("text", _SAMPLE_LENGTH))
        yield {
            "title": material.title,
            "beginning": beginning[: _BEGINNINGS // len(materials)],
            "openings": list(openings)[:: -(-total // _SAMPLES)],
        }
