from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.choices import current_language
from apps.core.deletion import delete_with_retry
from apps.core.errors import AppError
from apps.core.forms import refuse_if_outdated
from apps.core.quoting import storable
from apps.projects import forms, profile
from apps.projects.editing import update_project
from apps.projects.models import Project, Subtopic
from apps.projects.syllabus import (
    add_subtopics,
    change_subtopic,
    remove_subtopic,
)


def own_project(request: UserRequest, project_id: int) -> Project:
    return get_object_or_404(Project.objects.of(request.user), pk=project_id)


def edit(request: UserRequest, project_id: int | None = None) -> HttpResponse:
    project = None if project_id is None else own_project(request, project_id)
    instance = project or Project(owner=request.user, lang=current_language())
    form = forms.ProjectForm(request.POST or None, instance=instance)
    seen = refuse_if_outdated(form, project and form.initial)
    if form.is_valid():
        return redirect(update_project(project.pk, **form.cleaned_data) if project else form.save())
    return render(request, "projects/form.html", {"form": form, "project": project, "seen": seen})


@require_POST
def delete(request: UserRequest, project_id: int) -> HttpResponse:
    delete_with_retry(own_project(request, project_id))
    messages.success(request, _("The project is deleted."))
    return redirect("/")


def syllabus(request: UserRequest, project_id: int) -> HttpResponse:
    """Add subtopics, one a line. The project's main page shows them."""
    project = own_project(request, project_id)
    if request.method == "POST":
        add_subtopics(project, storable(request.POST.get("titles", "")).splitlines())
    return redirect(project)


@require_POST
def subtopic(request: UserRequest, subtopic_id: int) -> HttpResponse:
    row = get_object_or_404(Subtopic, project__owner=request.user, pk=subtopic_id)
    project, form = row.project, forms.SubtopicForm(request.POST)
    if "remove" in request.POST:
        remove_subtopic(row)
        return redirect(project)
    if not form.is_valid():
        raise AppError("invalid", _("A subtopic's title has 1 to 200 characters."))
    change_subtopic(row, form.cleaned_data["title"] or None, form.cleaned_data["position"])
    query = "" if form.cleaned_data["position"] is None else f"?moved={row.pk}"  # to move it on
    return redirect(f"{project.get_absolute_url()}{query}#subtopic-{row.pk}")


def questionnaire(request: UserRequest) -> HttpResponse:
    form = forms.QuestionnaireForm(request.POST or None, profile.profile_of(request.user).answers)
    if form.is_valid():
        saved = profile.answer_questionnaire(request.user, list(form.cleaned_data.values()))
        words = _("Thank you. New sessions start with the method “%(method)s”.")
        messages.success(request, words % {"method": profile.first_method(saved).label})
        return redirect("/")
    return render(request, "projects/questionnaire.html", {"form": form})
