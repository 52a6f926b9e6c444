from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from apps.core.errors import AppError, RateLimited
from apps.core.views import refusal

View = Callable[[HttpRequest], HttpResponse]

STRICT = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# The admin's Alpine.js evaluates its attributes, and it and Swagger UI set inline styles.
FOR_TOOLS = {
    "/admin/": f"{STRICT}; style-src 'self' 'unsafe-inline'; script-src 'self' 'unsafe-eval'",
    "/api/docs": f"{STRICT}; style-src 'self' 'unsafe-inline'",
}


def content_security_policy(get_response: View) -> View:
    """No inline script or style, and nothing from another host. A view may set its own policy."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policies = (policy for path, policy in FOR_TOOLS.items() if request.path.startswith(path))
        response.headers.setdefault("Content-Security-Policy", next(policies, STRICT))
        return response

    return middleware


class ErrorPages(MiddlewareMixin):
    """When a use case refuses a button's request, say why on the page that has the button."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, AppError):
            return None
        origin = request.headers.get("Referer", "")
        if (
            request.method == "POST"
            and "HX-Request" not in request.headers
            and not isinstance(error, RateLimited)
            and url_has_allowed_host_and_scheme(origin, {request.get_host()})
        ):
            messages.error(request, error.detail)
            return HttpResponseRedirect(origin)
        return refusal(request, error)
