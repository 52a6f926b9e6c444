"""Each request's id, and the one line and the one count that it leaves behind."""

import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.urls import ResolverMatch

from apps.core import logs
from apps.ops import request_counts

logger = logging.getLogger(__name__)

PROBES = ("/healthz", "/readyz", "/metrics")
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
CLIENT_LEFT = 499
_USABLE_ID = re.compile(rb"[\w.:=-]{1,64}")


@contextmanager
def recorded(scope: Any, match: ResolverMatch | None, send: Any) -> Iterator[Any]:
    """Yields the `send` to answer with. Only the route's pattern is noted: paths hold secrets."""
    given = dict(scope["headers"]).get(b"x-request-id", b"")
    name = given.decode() if _USABLE_ID.fullmatch(given) else os.urandom(8).hex()
    started, status = time.monotonic(), CLIENT_LEFT

    async def send_with_id(message: Any) -> None:
        nonlocal status
        if message["type"] == "http.response.start":
            status = message["status"]
            message["headers"] = [*message["headers"], (b"X-Request-ID", name.encode())]
        await send(message)

    with logs.for_request(name):
        try:
            yield send_with_id
        finally:
            _note(scope, match, status, time.monotonic() - started)


def _note(scope: Any, match: ResolverMatch | None, status: int, seconds: float) -> None:
    is_probe = scope["path"] in PROBES
    if is_probe and status == 200:
        return
    route = f"/{match.route}" if match else scope["path"] if is_probe else "(no route)"
    method = scope["method"] if scope["method"] in METHODS else "OTHER"
    logger.info("%s %s %d %d ms", method, route, status, seconds * 1000)
    if settings.METRICS_TOKEN:
        request_counts.count(method, route, status, seconds)
