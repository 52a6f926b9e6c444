from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.choices import current_language
from apps.core.deletion import delete_with_retry
from apps.core.forms import errors_on, refuse_if_outdated
from apps.projects import forms, profile
from apps.projects.models import Project
from apps.projects.syllabus import listed, replace_syllabus, uncovered


def own_project(request: UserRequest, project_id: int) -> Project:
    return get_object_or_404(Project.objects.of(request.user), pk=project_id)


def edit(request: UserRequest, project_id: int | None = None) -> HttpResponse:
    project = None if project_id is None else own_project(request, project_id)
    instance = project or Project(owner=request.user, lang=current_language())
    form = forms.ProjectForm(request.POST or None, instance=instance)
    seen = refuse_if_outdated(form, project and form.initial)
    if form.is_valid():
        return redirect(form.save())
    return render(request, "projects/form.html", {"form": form, "project": project, "seen": seen})


@require_POST
def delete(request: UserRequest, project_id: int) -> HttpResponse:
    delete_with_retry(own_project(request, project_id))
    messages.success(request, _("The project is deleted."))
    return redirect("/")


def syllabus(request: UserRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    subtopics = list(listed(project.pk))
    lines = "\n".join(subtopic.title for subtopic in subtopics)
    form = forms.SyllabusForm(request.POST or None, initial={"titles": lines})
    seen = refuse_if_outdated(form, lines)
    if form.is_valid():
        with errors_on(form):
            replace_syllabus(project, form.cleaned_data["titles"].splitlines())
            messages.success(request, _("Saved."))
            return redirect("projects:syllabus", project.pk)
    context = {"project": project, "subtopics": subtopics, "form": form, "seen": seen}
    context["upcoming"] = uncovered(project.pk).first()
    return render(request, "projects/syllabus.html", context)


def questionnaire(request: UserRequest) -> HttpResponse:
    form = forms.QuestionnaireForm(request.POST or None, profile.profile_of(request.user).answers)
    if form.is_valid():
        saved = profile.answer_questionnaire(request.user, list(form.cleaned_data.values()))
        words = _("Thank you. New sessions start with the method “%(method)s”.")
        messages.success(request, words % {"method": profile.first_method(saved).label})
        return redirect("/")
    return render(request, "projects/questionnaire.html", {"form": form})
