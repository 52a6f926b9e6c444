"""The ASGI application.

Django's own handler gives every request a thread, and with it a database connection, until its
response ends: 500 streams would be 500 connections. This one runs middleware and view in one
hop on a bounded pool, and then sends the response from the event loop, holding neither.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.staticfiles import finders
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpResponseBase
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils import translation
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed
from servestatic import ServeStaticASGI

from apps.accounts.authentication import BearerToken
from apps.core import database, limits, loop
from apps.core.errors import AppError
from apps.core.views import refusal
from apps.ops import access, proxy

# Enough for the hundred requests that one token may have waiting on a model.
_pages = ThreadPoolExecutor(128, thread_name_prefix="request")
_FORM_OVERHEAD = 64 * limits.KB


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
        try:
            body = await self._read_within(scope, receive, getattr(view, "upload_limit", 0))
        except RequestAborted:
            return
        except AppError as error:
            refused = await database.run_on(_pages, lambda e=error: _refuse(scope, e))  # type: ignore[misc]
            await self.send_response(refused, send)
            return
        with body:
            request, response = self.create_request(scope, body)
            if request is not None:
                pool = database.executor if getattr(view, "is_turn", False) else _pages
                response = await database.run_on(pool, lambda: self.get_response(request))
            assert response is not None
            await self._respond(response, receive, send)

    async def _read_within(self, scope: Any, receive: Any, upload_limit: int) -> Any:
        limit = upload_limit or limits.DEFAULT_BODY
        declared = dict(scope["headers"]).get(b"content-length", b"0")
        received = 0
        known = False

        async def check(size: int) -> None:
            nonlocal known
            if size > limit + _FORM_OVERHEAD:
                raise _TooLarge(limit)
            if size > limits.DEFAULT_BODY + _FORM_OVERHEAD and not known:
                known = await database.run_on(_pages, lambda: _is_signed_in(scope))
                if not known:
                    raise AppError("not_authenticated", _("Sign in to upload files."), status=401)

        async def counted() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            await check(received)
            return message

        await check(int(declared))
        return await self.read_body(counted)

    async def _respond(self, response: Any, receive: Any, send: Any) -> None:
        try:
            if not response.streaming:
                await self.send_response(response, send)
                return
            if not response.is_async:
                response.block_size = self.chunk_size * 4
                response.streaming_content = _off_the_loop(response.streaming_content)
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


class _TooLarge(AppError):
    def __init__(self, limit: int) -> None:
        self.limit = limit


def _match_for(path: str) -> ResolverMatch | None:
    try:
        return resolve(path)
    except Resolver404:
        return None


def _bodiless(scope: Any) -> Any:
    request: Any = ASGIRequest(scope, BytesIO())
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    request.user = get_user(request)
    return request


def _is_signed_in(scope: Any) -> bool:
    request = _bodiless(scope)
    try:
        return request.user.is_authenticated or BearerToken().authenticate(request) is not None
    except AuthenticationFailed:
        return False


def _refuse(scope: Any, error: AppError) -> HttpResponseBase:
    request = _bodiless(scope)
    language = getattr(request.user, "language", "")
    with translation.override(language or translation.get_language_from_request(request)):
        if isinstance(error, _TooLarge):
            error = limits.too_large(error.limit)
        return refusal(request, error)


async def _off_the_loop(parts: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Send a file piece by piece; Django would first read all of it into memory."""
    while (part := await asyncio.to_thread(next, parts, None)) is not None:
        yield part


def build_application() -> ServeStaticASGI:
    application = ServeStaticASGI(Handler(), max_age=0 if settings.DEBUG else 600)
    for finder in reversed(list(finders.get_finders())):
        for path, storage in reversed(list(finder.list([]))):
            url = "/".join(filter(None, [getattr(storage, "prefix", None), path]))
            application.add_file_to_dictionary(
                settings.STATIC_URL + url.replace("\\", "/"), storage.path(path)
            )
    return application
