from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from apps.accounts.requests import UserRequest
from apps.core.forms import errors_on
from apps.core.limits import accepts_upload
from apps.standalone import bundle
from apps.standalone.archive import MAX_FILE_BYTES
from apps.standalone.forms import ImportForm
from apps.standalone.importing import import_archive
from apps.standalone.translations import words


@login_not_required
@require_safe
@gzip_page
def index(request: HttpRequest) -> HttpResponse:
    policy = f"{bundle.POLICY}; frame-ancestors 'none'"  # which a meta tag cannot say
    return HttpResponse(bundle.page(on_site=True), headers={"Content-Security-Policy": policy})


@login_not_required
@require_safe
@gzip_page
@cache_control(no_cache=True)
def prompts(request: HttpRequest) -> HttpResponse:
    return HttpResponse(bundle.prompts_file(), "application/json")


@accepts_upload(MAX_FILE_BYTES)
def import_file(request: UserRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with errors_on(form):
            imported = import_archive(request.user, form.cleaned_data["file"].read())
            messages.success(request, words()["imported"] % vars(imported))
            return redirect("sessions:home")
    return render(request, "standalone/import.html", {"form": form})
