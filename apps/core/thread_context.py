"""Taking the language and the time zone along to another thread.

A copied context is not enough: Django sees only those that the present thread has activated.
"""

from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

from django.utils import timezone, translation

T = TypeVar("T")


def capture_locale() -> Callable[[], None]:
    """A function that activates the present ones wherever it is called."""
    language, zone = translation.get_language() or "en", timezone.get_current_timezone()

    def unpack() -> None:
        translation.activate(language)
        timezone.activate(zone)

    return unpack


def in_current_context(work: Callable[..., T], *args: object) -> Callable[[], T]:
    """`work(*args)`, ready to run in another thread as it would run here."""
    context, unpack = copy_context(), capture_locale()

    def run() -> T:
        context.run(unpack)
        return context.run(work, *args)

    return run
