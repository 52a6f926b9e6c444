from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from apps.accounts.forms import ConfirmIdentityForm
from apps.accounts.requests import UserRequest
from apps.console.account import deletion, exporting
from apps.core.forms import errors_on
from apps.core.limits import hashes_password
from apps.jobs.models import Status


def data(request: UserRequest, form: ConfirmIdentityForm | None = None) -> HttpResponse:
    job, export = exporting.last_job(request.user), exporting.ready_export(request.user)
    context = {
        "job": job if job and (job.is_open or job.status == Status.FAILED) else None,
        "export": export,
        "expires_at": export and export.created_at + exporting.KEPT_FOR,
        "obstacle": deletion.obstacle(request.user),
        "form": form or ConfirmIdentityForm(request.user),
    }
    return render(request, "console/data.html", context)


@require_POST
def export(request: UserRequest) -> HttpResponse:
    exporting.start_export(request.user)
    return redirect("console:data")


def download(request: UserRequest) -> FileResponse:
    return exporting.download(request.user)


@hashes_password
@require_POST
def delete(request: UserRequest) -> HttpResponse:
    form = ConfirmIdentityForm(request.user, request.POST)
    if form.is_valid():
        with errors_on(form):
            deletion.delete_account(request.user, form.password)
            logout(request)
            messages.success(request, _("Your account and your data are deleted."))
            return redirect("accounts:login")
    return data(request, form)
