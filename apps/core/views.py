"""What pages have in common: paging, and error responses (JSON under /api/)."""

import sys
from typing import Any

from django.core.paginator import Page, Paginator
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from apps.core import disk
from apps.core.errors import AppError


def page_of(request: HttpRequest, rows: Any, size: int = 30) -> Page[Any]:
    """The page of `rows` that the query string asks for; `ui/pager.html` links to the others."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def refusal(request: HttpRequest, error: AppError) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"code": error.code, "detail": error.detail}, status=error.status)
    if "HX-Request" in request.headers:  # site.js shows the text as a notice
        return HttpResponse(error.detail, "text/plain; charset=utf-8", error.status)
    if error.status >= 500:  # the database may be what failed, so do not look the user up
        return plain_refusal(error)
    return render(request, "error.html", {"error": error}, status=error.status)


def plain_refusal(error: AppError) -> HttpResponse:
    """A page that knows nothing of the visitor, and sets no cookie."""
    return HttpResponse(render_to_string("error.html", {"error": error}), status=error.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _(
        "The request could not be read. If this site has a new address, "
        "its operator must set PELDANO_BASE_URL."
    )
    return refusal(request, AppError("bad_request", detail))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("Your account is not allowed to do this.")
    return refusal(request, AppError("permission_denied", detail, status=403))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("This form has expired. Go back, reload the page and send it again.")
    return refusal(request, AppError("csrf_failed", detail, status=403))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("There is nothing at this address. It may have been deleted.")
    return refusal(request, AppError("not_found", detail, status=404))


def server_error(request: HttpRequest) -> HttpResponse:
    if disk.is_full_error(sys.exception()):
        return refusal(request, disk.DiskFull())
    detail = _("Something went wrong on our side. Try again in a moment.")
    if isinstance(sys.exception(), OperationalError):
        return refusal(request, AppError("database_down", detail, status=503))
    return refusal(request, AppError("server_error", detail, status=500))
