"""`/healthz` and `/readyz`. They are middleware so that they answer under any host name."""

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from apps.core.middleware import View


def probes(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return JsonResponse({"status": "ok"})
        if request.path == "/readyz":
            return _readiness()
        return get_response(request)

    return middleware


def _readiness() -> HttpResponse:
    """Only the database counts: without Redis, lessons go on."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        body = {"code": "database_down", "detail": "The database does not answer."}
        return JsonResponse(body, status=503)
    return JsonResponse({"status": "ok"})
