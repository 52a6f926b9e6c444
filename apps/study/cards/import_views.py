"""The pages of an import: the file, a table's preview, the progress and the report."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.accounts.requests import UserRequest
from apps.core.forms import errors_on
from apps.core.limits import accepts_upload
from apps.jobs.models import Status
from apps.projects.models import Project
from apps.study.access import own
from apps.study.cards import importing, waiting
from apps.study.cards.columns import Choice, Role
from apps.study.cards.forms import ColumnsForm, FileForm
from apps.study.models import CardImport


@accepts_upload(importing.MAX_PACKAGE_BYTES)
def upload_file(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        with errors_on(form):
            file = form.cleaned_data["file"]
            is_package = importing.is_package(file)
            upload = importing.keep_upload(project, file)
            if is_package:
                importing.start(upload, Choice())
            return redirect(upload)
    return render(request, "study/card_import.html", {"project": project, "form": form})


def detail(request: UserRequest, project_id: int, pk: int) -> HttpResponse:
    upload = get_object_or_404(CardImport.objects.of(request.user), project__id=project_id, pk=pk)
    context: dict[str, Any] = {"project": upload.project, "upload": upload, "job": upload.job}
    if upload.job:
        context["report"] = upload.job.result if upload.job.status == Status.COMPLETED else None
        return render(request, "study/card_import_result.html", context)
    if not upload.file:
        return redirect("study:import-cards", upload.project_id)
    form = ColumnsForm(request.POST)
    choice = form.choice if form.is_valid() else Choice()
    with errors_on(form):
        context["report"] = report = waiting.preview_upload(upload, choice)
        if form.is_valid() and "confirm" in request.POST and report.total:
            importing.start(upload, choice)
            return redirect(upload)
    return render(
        request, "study/card_preview.html", context | {"form": form, "roles": Role.choices}
    )
