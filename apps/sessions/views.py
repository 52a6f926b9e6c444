"""The pages that lead to a session: home, and a project's history."""

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.choices import current_language
from apps.core.views import page_of
from apps.projects.models import Project
from apps.projects.profile import profile_of
from apps.projects.views import own_project
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.sessions import forms
from apps.sessions.lifecycle import start_session
from apps.sessions.models import Session


def home(request: UserRequest) -> HttpResponse:
    form = forms.TopicForm(request.POST or None)
    if form.is_valid():
        fields = {"owner": request.user, "lang": current_language(), **form.cleaned_data}
        return redirect(start_session(Project.objects.create(**fields)))
    latest = Session.objects.filter(project=OuterRef("pk")).order_by("-updated_at")
    projects = Project.objects.of(request.user).annotate(
        step=Subquery(latest.values("cycle_step")[:1]),
        last_used=Coalesce(Subquery(latest.values("updated_at")[:1]), "created_at"),
    )
    active = Session.objects.of(request.user).filter(ended_at=None).select_related("project")
    context = {
        "form": form,
        "projects": page_of(request, projects.order_by("-last_used"), 24),
        "latest": active.order_by("-updated_at").first(),
        "has_model": _has_model(request),
        "has_profile": bool(profile_of(request.user).answers),
    }
    return render(request, "sessions/home.html", context)


def project(request: UserRequest, project_id: int) -> HttpResponse:
    found = own_project(request, project_id)
    sessions = found.sessions.order_by("-updated_at")
    context = {
        "project": found,
        "sessions": page_of(request, sessions),
        "latest": sessions.filter(ended_at=None).first(),
    }
    return render(request, "sessions/project.html", context)


@require_POST
def start(request: UserRequest, project_id: int) -> HttpResponse:
    found, form = own_project(request, project_id), forms.MethodForm(request.POST)
    return redirect(start_session(found, form.cleaned_data["method"] if form.is_valid() else ""))


def _has_model(request: UserRequest) -> bool:
    try:
        return bool(routes_for(request.user))
    except NoProvider:
        return False
