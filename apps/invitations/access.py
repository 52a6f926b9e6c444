"""Finding the signed-in host's own rows, and drawing a tab of the studio."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from apps.accounts.requests import UserRequest
from apps.invitations.claims.review import unconfirmed
from apps.invitations.models import Event, Version
from apps.invitations.sections import draft_sections
from apps.invitations.studio.versions import draft_of, is_published


def own_event(request: UserRequest, event_id: int) -> Event:
    return get_object_or_404(Event.objects.of(request.user), pk=event_id)


def version_named(event: Event, number: str | None) -> Version:
    """The version that a form or a link names; with none, the draft."""
    if number and number.isdecimal() and len(number) < 10:
        return get_object_or_404(event.versions, number=int(number))
    return draft_of(event)


def tab(request: UserRequest, event: Event, name: str, **context: Any) -> HttpResponse:
    draft = draft_of(event)
    sections = draft_sections(event)
    context |= {
        "event": event,
        "draft": draft,
        "is_current": is_published(event, draft, sections),
        "unconfirmed": unconfirmed(event, draft, sections),
    }
    return render(request, f"invitations/{name}.html", context)
