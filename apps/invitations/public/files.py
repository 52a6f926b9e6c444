"""The files that go with an invitation, by name, for the host and for guests alike."""

from typing import Any

from django.http import HttpResponse
from django.urls import URLPattern, path

from apps.core.address import only_on_this_computer
from apps.core.downloads import download, file_name
from apps.invitations.models import Event, Household
from apps.invitations.public.card import card_pdf, preview_image
from apps.invitations.public.sharing import calendar_file, qr_code
from apps.invitations.schema import Invitation, as_published, invitation_of, published_invitation
from apps.invitations.studio.versions import draft_of

NAMES = ("card.pdf", "preview.jpg", "event.ics", "qr.png")


def shared_file(
    name: str, event: Event, invitation: Invitation, household: Household | None
) -> HttpResponse:
    link = (household or event).link
    title = f"{event.name} {household.name}" if household else event.name
    match name:
        case "card.pdf":  # a printed code that leads nowhere is worse than none
            scanned = link if event.is_published and not only_on_this_computer() else ""
            pdf = card_pdf(event, invitation, household, scanned)
            return download(pdf, file_name(title, "pdf"), "application/pdf")
        case "event.ics":
            calendar = calendar_file(event, link)
            return download(calendar, file_name(event.name, "ics"), "text/calendar; charset=utf-8")
        case "qr.png":
            return HttpResponse(qr_code(link, "png"), "image/png")
    return HttpResponse(preview_image(event, invitation), "image/jpeg")


def hosts_file(name: str, event: Event, household: Household | None) -> HttpResponse:
    """Of what guests see; until it is published, of the draft."""
    if event.is_published:
        event = as_published(event)
        return shared_file(name, event, published_invitation(event), household)
    return shared_file(
        name, event, invitation_of(event, draft_of(event), for_guests=True), household
    )


def paths(prefix: str, view: Any) -> list[URLPattern]:
    """A route for each of the files, under this prefix."""
    return [path(f"{prefix}/{name}", view, {"name": name}) for name in NAMES]
