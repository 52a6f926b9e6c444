"""Having a model write the explanations of a study guide, a few subtopics at a time."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.generations.actions import action_of, submit_action
from apps.generations.call import Unusable
from apps.generations.gateway import ask
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.projects.models import TITLE_LENGTH, Project
from apps.study import prompt_context
from apps.study.models import Guide

JOB = "study.guide"
_AT_ONCE = 4


class Section(BaseModel):
    title: str
    body: str


class Sections(BaseModel):
    sections: list[Section]


def request_guide(project: Project) -> Job:
    payload = {"project": project.pk, "subtopics": prompt_context.subtopics(project)}
    return submit_action(
        project.owner,
        JOB,
        payload,
        url=prompt_context.page("guide", project),
        subject=project.topic,
        once=True,
    )


def write_guide(run: Run) -> dict[str, Any]:
    """The old guide stays until the new one is whole."""
    titles = run.payload["subtopics"]
    starts = range(0, max(1, len(titles)), _AT_ONCE)
    sections = []
    for done, start in enumerate(starts):
        run.progress(done, len(starts))
        some = titles[start : start + _AT_ONCE]
        sections += run.checkpoint(f"from {start}", partial(_ask, run, some))

    def store() -> dict[str, Any]:
        fields = {"sections": sections}
        Guide.objects.update_or_create(project=prompt_context.project_of(run), defaults=fields)
        return {"sections": len(sections)}

    return run.store("stored", store)


def _ask(run: Run, titles: list[str]) -> list[dict[str, str]]:
    project = prompt_context.project_of(run)  # each time: a deleted one is not paid for any further
    sources = (
        prompt_context.sources_on(project, titles)
        if titles
        else prompt_context.spread_of_sources(project)
    )
    data = prompt_context.about(project) | {"write_sections_on": titles, "sources": sources}

    def check(answer: Sections) -> None:
        filled = [each for each in answer.sections if each.title.strip() and each.body.strip()]
        if len(filled) < max(1, len(titles), len(answer.sections)):
            problem = "Write one section, with a title and a body, for each of write_sections_on."
            raise Unusable(_("The model left out part of the guide. Try again."), [problem])

    call = prompt_context.call("guide", project, data, 3500)
    fresh = Guide.objects.filter(project=project).exists()
    answer = ask(action_of(run), call, Sections, check=check, repair=True, fresh=fresh)
    return [
        {"title": " ".join(section.title.split())[:TITLE_LENGTH], "body": section.body.strip()}
        for section in answer.value.sections
    ]
