"""The ASGI application.

Django's own handler gives every request a thread, and with it a database connection, until its
response ends: 500 streams would be 500 connections. This one runs middleware and view in one
hop on a bounded pool, and then sends the response from the event loop, holding neither.
"""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpResponseBase
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils import translation
from rest_framework.exceptions import AuthenticationFailed

from apps.accounts.authentication import BearerToken
from apps.accounts.session_store import SessionStore
from apps.core import database, disk, loop
from apps.core.errors import AppError, RateLimited
from apps.core.limits import MB
from apps.core.views import refusal
from apps.ops import access, proxy
from apps.ops.request_body import BodyGuard, Refused
from apps.ops.static_server import StaticServer

# Enough for the hundred requests that one token may have waiting on a model.
_pages = ThreadPoolExecutor(128, thread_name_prefix="request")
# Requests that hash a password get half of the cores, and wait holding no thread or connection.
_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
HASHING_THREADS = min(4, max(1, _cores // 2))
_hashing = ThreadPoolExecutor(HASHING_THREADS, thread_name_prefix="password")
_hashing_places = asyncio.Semaphore(150 * HASHING_THREADS)  # a wait of under a minute
# Parsing and hashing a class's books all at once would starve the event loop. The threshold is
# above the largest recording, whose request waits for a model.
_large_uploads = ThreadPoolExecutor(2, thread_name_prefix="upload")
LARGE_BODY = 11 * MB


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            raise ValueError("Only HTTP is served.")
        loop.adopt(asyncio.get_running_loop())
        match = _match_for(scope["path"])
        view = getattr(match.func, "view_class", match.func) if match else None
        with access.recorded(scope, match, send) as send_with_id:
            await self._handle(proxy.as_sent(scope), view, receive, send_with_id)

    async def _handle(self, scope: Any, view: Any, receive: Any, send: Any) -> None:
        guard = BodyGuard(
            getattr(view, "upload_limit", 0),
            lambda: database.run_on(_pages, lambda: _is_signed_in(scope)),
        )
        try:
            body = await self.read_body(await guard.counting(scope, receive))
        except RequestAborted:
            return
        except (Refused, OSError) as error:
            if isinstance(error, OSError) and not disk.is_full_error(error):
                raise
            make_error = error.error if isinstance(error, Refused) else disk.DiskFull
            await self.send_response(await _refusal(scope, make_error), send)
            return
        with body:
            request, response = self.create_request(scope, body)
            if request is not None:
                response = await self._run(request, view, guard.received)
            await self._respond(response, receive, send)

    async def _run(self, request: ASGIRequest, view: Any, body_size: int) -> Any:
        work = partial(self.get_response, request)
        if getattr(view, "hashes_password", False) and request.method not in ("GET", "HEAD"):
            if _hashing_places.locked():
                return await _refusal(request.scope, RateLimited)
            async with _hashing_places:
                return await database.run_on(_hashing, work)
        if body_size > LARGE_BODY:
            return await database.run_on(_large_uploads, work)
        # Decoding a photo must not hold up SQLite's one thread.
        is_quick = getattr(view, "is_turn", False) and request.content_type != "multipart/form-data"
        return await database.run_on(database.executor if is_quick else _pages, work)

    async def _respond(self, response: Any, receive: Any, send: Any) -> None:
        try:
            if not response.streaming:
                await self.send_response(response, send)
                return
            if not response.is_async:
                response.block_size = self.chunk_size * 4
                response.streaming_content = _read_in_thread(response.streaming_content)
            sending = asyncio.ensure_future(self.send_response(response, send))
            hangup = asyncio.ensure_future(receive())
            try:
                await asyncio.wait([sending, hangup], return_when=asyncio.FIRST_COMPLETED)
                if sending.done():
                    sending.result()
            finally:
                sending.cancel()
                hangup.cancel()
        finally:
            # Not `close()`: its signal would tidy database connections on the event loop.
            for close in response._resource_closers:
                close()


def _match_for(path: str) -> ResolverMatch | None:
    try:
        return resolve(path)
    except Resolver404:
        return None


def _request_without_body(scope: Any) -> Any:
    request: Any = ASGIRequest(scope, BytesIO())
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    request.user = get_user(request)
    return request


def _is_signed_in(scope: Any) -> bool:
    request = _request_without_body(scope)
    try:
        return request.user.is_authenticated or BearerToken().authenticate(request) is not None
    except AuthenticationFailed:
        return False


async def _refusal(scope: Any, make_error: Callable[[], AppError]) -> HttpResponseBase:
    def respond() -> HttpResponseBase:
        request = _request_without_body(scope)
        language = getattr(request.user, "language", "")
        with translation.override(language or translation.get_language_from_request(request)):
            return refusal(request, make_error())

    return await database.run_on(_pages, respond)


async def _read_in_thread(parts: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Send a file piece by piece; Django would first read all of it into memory."""
    while (part := await asyncio.to_thread(next, parts, None)) is not None:
        yield part


def build_application() -> StaticServer:
    return StaticServer(Handler())
