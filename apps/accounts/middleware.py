"""What being signed in, or no longer, means for a page."""

from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.views import refusal


class SignedIn(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # A script would follow the redirect, and take the login page for its answer.
        if "HX-Request" in request.headers:
            detail = _("You are signed out. Reload the page to sign in again.")
            return refusal(request, AppError("not_authenticated", detail, status=401))
        return super().handle_no_permission(request, view_func)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """On a shared computer, Back must not show these pages to the next person."""
        if request.user.is_authenticated:
            response.headers.setdefault("Cache-Control", "no-store")
        return response
