"""Taking one large file, or text in its place, from a page with `upload.js` or from the API."""

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from apps.accounts.requests import UserRequest
from apps.core.errors import AppError
from apps.core.limits import too_large


def file_input(limit: int, accept: str) -> forms.FileInput:
    """It knows the limit, so that the browser can refuse before it sends gigabytes."""
    refusal = lazy(lambda: too_large(limit).detail, str)()
    return forms.FileInput({"accept": accept, "data-limit": str(limit), "data-too-large": refusal})


def uploaded_file(request: UserRequest) -> "UploadedFile[bytes]":
    if (file := request.FILES.get("file")) is None:
        raise AppError("invalid", _("Choose a file first."))
    return file


def after_upload(request: UserRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
