"""The list of exercises, which the learner checks against their sheet before they start."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.core.limits import accepts_upload
from apps.jobs.models import Status
from apps.materials.uploads import after_upload, uploaded_file
from apps.projects.models import Exercise
from apps.projects.views import own_project
from apps.sessions.homework import exercises, reading
from apps.sessions.homework.forms import ExerciseForm, TypedExercisesForm
from apps.vision.intake import MAX_BYTES

SHEETS_SHOWN = 5


def homework(request: UserRequest, project_id: int) -> HttpResponse:
    project, form = own_project(request, project_id), TypedExercisesForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            exercises.add_sheet(project, exercises.split_typed(form.cleaned_data["text"]))
            return redirect("sessions:homework", project.pk)
    job = reading.latest_job(project)
    newest = project.exercises.order_by("-sheet").values_list("sheet", flat=True).first() or 0
    rows = project.exercises.filter(sheet__gt=newest - SHEETS_SHOWN).order_by("-sheet", "pk")
    context = {
        "project": project,
        "form": form,
        "job": job if job and job.status != Status.COMPLETED else None,
        "exercises": rows,
        "max_per_sheet": exercises.MAX_PER_SHEET,
        "has_work": any(not row.done for row in rows),
    }
    return render(request, "sessions/homework.html", context)


@accepts_upload(MAX_BYTES)
@require_POST
def upload(request: UserRequest, project_id: int | None = None) -> HttpResponse:
    project = None if project_id is None else own_project(request, project_id)
    return after_upload(
        request, reading.add_file(request.user, uploaded_file(request), project).url
    )


@require_POST
def change(request: UserRequest, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(Exercise, project__owner=request.user, pk=exercise_id)
    project_id, form = exercise.project_id, ExerciseForm(request.POST)
    if "delete" in request.POST:
        exercises.delete_exercise(exercise)
    elif not form.is_valid():
        raise AppError("invalid", _("An exercise has 1 to 2,000 characters."))
    elif "add" in request.POST:
        exercises.add_beside(exercise, form.cleaned_data["text"])
    else:
        exercises.reword(exercise, form.cleaned_data["text"])
    return redirect("sessions:homework", project_id)
