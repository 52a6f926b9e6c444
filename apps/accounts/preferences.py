"""A user's language and time zone, in force for their requests and their jobs."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from apps.accounts.models import User
from apps.core.middleware import View


def activate(user: User) -> None:
    timezone.activate(user.timezone)
    if user.language:
        translation.activate(user.language)


@contextmanager
def as_seen_by(user: User, language: str = "") -> Iterator[None]:
    with timezone.override(user.timezone), translation.override(language or user.language or "en"):
        yield


def middleware(get_response: View) -> View:
    def apply(request: HttpRequest) -> HttpResponse:
        timezone.deactivate()
        if isinstance(request.user, User):
            activate(request.user)
        return get_response(request)

    return apply
