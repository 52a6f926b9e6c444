"""The pages that lead to a session: home, a project's syllabus, and its history."""

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.choices import current_language
from apps.core.text import fold
from apps.core.views import page_of
from apps.materials.syllabus import running_draft
from apps.projects.models import Project, Subtopic
from apps.projects.profile import profile_of
from apps.projects.syllabus import clean_title, listed
from apps.projects.views import own_project
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.sessions import cycles, forms, lifecycle
from apps.sessions.decision import Mode
from apps.sessions.homework.exercises import sheet_of
from apps.sessions.models import Session


def home(request: UserRequest) -> HttpResponse:
    form = forms.TopicForm(request.POST or None)
    if form.is_valid():
        project = _project_on(request, form.cleaned_data["topic"])
        latest = _open(project.sessions.filter(mode=Mode.LESSON)).first()
        return redirect(latest or lifecycle.start_session(project))
    recent = Session.objects.filter(project=OuterRef("pk")).order_by("-updated_at")
    projects = Project.objects.of(request.user).annotate(
        last_used=Coalesce(Subquery(recent.values("updated_at")[:1]), "created_at"),
    )
    page = page_of(request, projects.order_by("-last_used"), 24)
    context = {
        "form": form,
        "projects": page,
        "tallies": _tallies(list(page)),
        "latest": _open(Session.objects.of(request.user)).first(),
        **_after_last_session(request),
        "has_model": _has_model(request),
        "has_profile": bool(profile_of(request.user).answers),
    }
    return render(request, "sessions/home.html", context)


def project(request: UserRequest, project_id: int) -> HttpResponse:
    found = own_project(request, project_id)
    context = {
        "project": found,
        "job": running_draft(found),
        "subtopics": list(listed(found.pk)),
        "latest": _open(found.sessions.all()).first(),
        "upcoming": cycles.upcoming(found),
    }
    return render(request, "sessions/project.html", context)


def sessions(request: UserRequest, project_id: int) -> HttpResponse:
    found, form = own_project(request, project_id), forms.StartForm(request.POST)
    if request.method != "POST":
        rows = found.sessions.select_related("subtopic").order_by("-updated_at")
        context = {"project": found, "sessions": page_of(request, rows)}
        return render(request, "sessions/history.html", context)
    given = (
        {name: value for name, value in form.cleaned_data.items() if value}
        if form.is_valid()
        else {}
    )
    unfinished = _open(found.sessions.filter(mode=Mode.HOMEWORK, offer_end=False)).first()
    if given.get("mode") == Mode.HOMEWORK and unfinished and unfinished.exercise:
        newest = found.exercises.order_by("sheet").last()
        if newest and newest.sheet == unfinished.exercise.sheet:
            return redirect(unfinished)
    return redirect(lifecycle.start_session(found, **given))


@require_POST
def study(request: UserRequest, subtopic_id: int) -> HttpResponse:
    subtopic = get_object_or_404(Subtopic, project__owner=request.user, pk=subtopic_id)
    return redirect(lifecycle.study(subtopic, known="known" in request.POST))


def _open(sessions: QuerySet[Session]) -> QuerySet[Session]:
    return (
        sessions.filter(ended_at=None).select_related("project", "subtopic").order_by("-updated_at")
    )


def _after_last_session(request: UserRequest) -> dict[str, Subtopic | Session]:
    """Where to go on, if the last thing that the learner did was to end a session."""
    last = Session.objects.of(request.user).filter(imported=False).order_by("updated_at").last()
    if not (last and last.ended_at):
        return {}
    if last.mode == Mode.LESSON:
        return {"upcoming": cycles.upcoming(last.project)}
    has_exercises_left = last.exercise and not all(row.done for row in sheet_of(last.exercise))
    return {"ended": last} if last.mode == Mode.TALK or has_exercises_left else {}


def _project_on(request: UserRequest, topic: str) -> Project:
    """Typing a topic again leads to its project."""
    projects = Project.objects.of(request.user)
    for pk, known in projects.order_by("-pk").values_list("pk", "topic"):
        if fold(clean_title(known)) == fold(clean_title(topic)):
            return projects.get(pk=pk)
    return Project.objects.create(owner=request.user, lang=current_language(), topic=topic)


def _tallies(projects: list[Project]) -> list[tuple[Project, list[Subtopic]]]:
    rows: dict[int, list[Subtopic]] = {project.pk: [] for project in projects}
    syllabi = Subtopic.objects.filter(project__in=list(rows), listed=True)
    for row in syllabi.only("project", "level", "needs_work"):
        rows[row.project_id].append(row)
    return [(project, rows[project.pk]) for project in projects]


def _has_model(request: UserRequest) -> bool:
    try:
        return bool(routes_for(request.user))
    except NoProvider:
        return False
