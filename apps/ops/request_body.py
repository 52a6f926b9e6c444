"""What is checked while a request's body arrives, so that a refusal costs neither time nor disk."""

import tempfile
from collections.abc import Awaitable, Callable
from typing import Any

from django.utils.translation import gettext as _

from apps.core import disk, limits
from apps.core.errors import AppError

FORM_OVERHEAD = 64 * limits.KB
# Django holds a body in a temporary file, and copies each upload out of it into another.
TEMPORARY_COPIES = 2


class Refused(Exception):
    """`error` makes the AppError, once the sender's language is known."""

    def __init__(self, error: Callable[[], AppError]) -> None:
        self.error = error


class BodyGuard:
    def __init__(self, upload_limit: int, is_signed_in: Callable[[], Awaitable[bool]]) -> None:
        self._limit = upload_limit or limits.DEFAULT_BODY
        self._is_signed_in = is_signed_in
        self._declared = self.received = 0
        self._next_check = limits.DEFAULT_BODY + FORM_OVERHEAD  # a lesson's message never gets here
        self._known = False

    async def counting(self, scope: Any, receive: Any) -> Any:
        """The `receive` to read the body with. This and it raise `Refused`."""
        self._declared = int(dict(scope["headers"]).get(b"content-length", b"0"))
        await self._check()

        async def counted() -> Any:
            message = await receive()
            self.received += len(message.get("body", b""))
            await self._check()
            return message

        return counted

    async def _check(self) -> None:
        size = max(self._declared, self.received)
        if size > self._limit + FORM_OVERHEAD:
            raise Refused(lambda: limits.too_large(self._limit))
        # Again and again, since other uploads may be arriving too.
        if (self.received if self._known else size) <= self._next_check:
            return
        if not (self._known or await self._is_signed_in()):
            raise Refused(_sign_in_first)
        self._known, self._next_check = True, self.received + disk.CHECK_EVERY
        still_to_write = TEMPORARY_COPIES * size - self.received
        temporary = disk.space(tempfile.gettempdir())
        if temporary.available < still_to_write or disk.space().available < size:
            raise Refused(disk.DiskFull)


def _sign_in_first() -> AppError:
    return AppError("not_authenticated", _("Sign in to upload files."), status=401)
