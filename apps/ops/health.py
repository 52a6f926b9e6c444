"""`/healthz`, `/readyz` and `/metrics`. They are middleware, so they answer under any host name."""

import threading

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare

from apps.core import database, disk
from apps.core.limits import MB
from apps.core.middleware import View

_one_probe = threading.Lock()  # anybody may ask, and each probe is a connection


def probes(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return JsonResponse({"status": "ok"})
        if request.path == "/readyz":
            return _readiness()
        if request.path == "/metrics" and settings.METRICS_TOKEN:
            return _metrics(request)
        return get_response(request)

    return middleware


def _readiness() -> HttpResponse:
    """Whether lessons can go on. They do without Redis, and within the disk's reserve."""
    space = disk.space()
    if space.is_critical:
        body = {"code": "disk_full", "detail": f"The disk is full: {space.free // MB} MB are left."}
        return JsonResponse(body, status=503)
    try:
        with _one_probe:
            database.probe()
    except Error:
        body = {"code": "database_down", "detail": "The database does not answer."}
        return JsonResponse(body, status=503)
    if space.available < disk.CHECK_EVERY:
        detail = f"The disk has {space.free // MB} MB left, so uploads and exports are refused."
        return JsonResponse({"status": "degraded", "code": "disk_full", "detail": detail})
    return JsonResponse({"status": "ok"})


def _metrics(request: HttpRequest) -> HttpResponse:
    from apps.ops.metrics import exposition

    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.METRICS_TOKEN):
        detail = "Send PELDANO_METRICS_TOKEN as “Authorization: Bearer TOKEN”."
        body = {"code": "not_authenticated", "detail": detail}
        return JsonResponse(body, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition(), "text/plain; version=0.0.4; charset=utf-8")
