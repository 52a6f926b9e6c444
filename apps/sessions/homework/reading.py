"""Reading homework into a list of exercises: typed text by its numbering, a file by a model."""

from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.accounts.models import User
from apps.core.choices import current_language
from apps.core.errors import AppError
from apps.core.quoting import quoted
from apps.generations.actions import action_of, submit_action
from apps.generations.call import Call
from apps.generations.gateway import ask
from apps.jobs.lifecycle import submit
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.materials.extraction import read_for_model
from apps.projects.models import TITLE_LENGTH, Project
from apps.prompts.library import prompt
from apps.providers.routes import routes_for
from apps.providers.types import Message, Route
from apps.sessions import pictures
from apps.sessions.homework import exercises
from apps.sessions.models import WorksheetPage
from apps.sessions.prompting import LANGUAGE_NAMES

KIND = "sessions.exercises"
MAX_TOKENS = 4000


class Sheet(BaseModel):
    topic: str
    exercises: list[str]


def add_typed(project: Project, text: str) -> Job:
    """It needs no model, and costs no quota."""
    texts = exercises.split_typed(text)
    exercises.check_limits(texts)
    return submit(
        project.owner, KIND, {"project_id": project.pk, "exercises": texts}, **_about(project)
    )


def add_file(user: User, file: "File[bytes]", project: Project | None = None) -> Job:
    """Without a project, one is made, and named after what the sheet practises."""
    text, images = read_for_model(file)
    routes = _readers(user, bool(images))
    with transaction.atomic():
        payload: dict[str, Any] = {"text": text, "names_project": project is None}
        if project is None:
            topic = _("Homework of %(date)s") % {"date": formats.date_format(timezone.localdate())}
            project = Project.objects.create(owner=user, topic=topic, lang=current_language())
        pages = [WorksheetPage.objects.create(project=project) for _image in images]
        payload |= {"project_id": project.pk, "page_ids": [page.pk for page in pages]}
        job = submit_action(user, KIND, payload, routes=routes, **_about(project))
        # Only now, so that a refusal leaves no file behind.
        for page, image in zip(pages, images, strict=True):
            page.picture.save("", ContentFile(image))
    return job


def latest_job(project: Project) -> Job | None:
    jobs = Job.objects.filter(owner=project.owner_id, kind=KIND, payload__project_id=project.pk)
    return jobs.order_by("pk").last()


def read_exercises(run: Run) -> dict[str, Any]:
    project = Project.objects.filter(pk=run.payload["project_id"]).first()
    if project is None:
        raise AppError("not_found", _("This project has been deleted."))
    pages = WorksheetPage.objects.filter(pk__in=run.payload.get("page_ids", [])).order_by("pk")
    sheet: dict[str, Any] = {"topic": "", "exercises": run.payload.get("exercises")}
    if sheet["exercises"] is None:
        sheet = run.checkpoint("sheet", lambda: _ask_model(run, project, list(pages)))

    def store() -> list[int]:
        rows = exercises.add_sheet(project, sheet["exercises"])
        if run.payload.get("names_project") and (topic := " ".join(sheet["topic"].split())):
            unchanged = Project.objects.filter(pk=project.pk, topic=project.topic)
            unchanged.update(topic=topic[:TITLE_LENGTH])
        pages.delete()
        return [row.pk for row in rows]

    return {"project_id": project.pk, "exercise_ids": run.store("stored", store)}


def _ask_model(run: Run, project: Project, pages: list[WorksheetPage]) -> dict[str, Any]:
    images = tuple(pictures.read(page.picture) for page in pages)
    message = Message("user", quoted("document", run.payload["text"]), images)
    system = prompt("sessions.exercises", language=LANGUAGE_NAMES[project.lang])
    action = action_of(run, _readers(run.user, bool(images)))
    call = Call("scan", system, [message], MAX_TOKENS)
    sheet = ask(action, call, Sheet, repair=True, cached=False).value
    texts = [text.strip() for text in sheet.exercises if _is_legible(text)]
    exercises.check_limits(texts)
    return {"topic": sheet.topic if _is_legible(sheet.topic) else "", "exercises": texts}


def _is_legible(text: str) -> bool:
    """The model writes [?] for what it cannot read."""
    return any(map(str.isalnum, text))


def _readers(user: User, needs_eyes: bool) -> list[Route]:
    routes = routes_for(user)
    return pictures.seeing(routes) if needs_eyes else list(routes)


def _about(project: Project) -> dict[str, Any]:
    return {"url": reverse("sessions:homework", args=[project.pk]), "subject": project.topic}
