"""Serves static files ahead of Django, from where they are installed.

Text is compressed when it is first asked for and then kept in memory, so there is no build step
and nothing to do at start.
"""

import asyncio
import gzip
import hashlib
import mimetypes
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpResponse, HttpResponseNotAllowed
from django.utils.cache import get_conditional_response

from apps.core import static_files
from apps.ops.compression import accepts_gzip

FOREVER = "public, max-age=31536000, immutable"
_ADDRESS = re.compile(r"(?:(?P<version>v-[0-9a-f]{10})/)?(?P<name>.*)", re.DOTALL)
_COMPRESSIBLE = re.compile(r"text/|.*(json|xml|javascript)$")

# Python's own table, not the system's: the Windows registry may call a script plain text.
_types = mimetypes.MimeTypes()
_types.add_type("text/javascript", ".js")
_types.add_type("application/json", ".map")
_types.add_type("font/woff2", ".woff2")
# One thread, so that a class that arrives together has each file compressed once.
_reader = ThreadPoolExecutor(1, thread_name_prefix="static")


class StaticServer:
    def __init__(self, application: ASGIHandler) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        response = None
        if scope["type"] == "http" and scope["path"].startswith(settings.STATIC_URL):
            response = await asyncio.wrap_future(_reader.submit(_response_for, scope))
        if response is None:
            await self.application(scope, receive, send)
        else:
            await self.application.send_response(response, send)


def _response_for(scope: Any) -> HttpResponse | None:
    address = _ADDRESS.fullmatch(scope["path"].removeprefix(settings.STATIC_URL))
    if not address or not (path := static_files.files().get(address["name"])):
        return None
    request = ASGIRequest({**scope, "query_string": b""}, BytesIO())
    if request.method not in ("GET", "HEAD"):
        return HttpResponseNotAllowed(["GET", "HEAD"])

    # A tab from before an upgrade asks for another version. It gets today's file, but not to keep.
    is_current = address["version"] == static_files.version()
    content_type = _types.guess_type(path)[0] or "application/octet-stream"
    headers = {
        "Content-Type": re.sub("^text/.*", r"\g<0>; charset=utf-8", content_type),
        "Cache-Control": FOREVER if is_current else "no-cache",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    if address["name"] == "service-worker.js":
        headers["Service-Worker-Allowed"] = "/"
    if accepts_gzip(request) and _COMPRESSIBLE.match(content_type) and not settings.DEBUG:
        body, headers["Content-Encoding"] = _compressed(path), "gzip"
    else:
        body = path.read_bytes()
    headers["Content-Length"] = str(len(body))
    headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
    response = HttpResponse(body, headers=headers)
    return get_conditional_response(request, etag=headers["ETag"], response=response)


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), mtime=0)
