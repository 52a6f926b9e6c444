"""Limits of rate and size."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.core.cache import cache
from django.utils.translation import gettext as _

from apps.core.errors import RateLimited, TooLarge

KB, MB, GB = 1024, 1024**2, 1024**3
DEFAULT_BODY = 1 * MB
V = TypeVar("V")


def check_rate(key: str, limit: int, seconds: int = 60) -> None:
    """Count one use of `key`, and refuse those past `limit` in the window that the first opened."""
    key = f"peldano:rate:{key}"
    if cache.add(key, 1, seconds):
        return
    try:
        used = cache.incr(key)
    except ValueError:  # the window closed just now
        return
    if used == 1:  # Redis made the key anew, with no expiry
        cache.touch(key, seconds)
    if used > limit:
        raise RateLimited


def accepts_upload(limit: int) -> Callable[[V], V]:
    """Let a view, function or class, receive a file of this size from a signed-in user.

    The server refuses a larger body before reading it, and any body over 1 MB for other views.
    """

    def mark(view: Any) -> Any:
        view.upload_limit = limit
        return view

    return mark


def hashes_password(view: V) -> V:
    """Mark a view, function or class, that checks or sets a password when it is not a GET.

    A hash takes a core for a third of a second, so the server queues these requests apart.
    """
    view.hashes_password = True  # type: ignore[attr-defined]
    return view


def too_large(limit: int) -> TooLarge:
    size = f"{limit // GB} GB" if limit >= GB else f"{limit // MB} MB"
    return TooLarge("too_large", _("This is too large: the limit is %(size)s.") % {"size": size})
