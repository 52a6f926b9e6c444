"""What a guest opens. There is no account and no cookie: the link is the whole secret."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from apps.core.errors import AppError
from apps.core.limits import check_rate
from apps.invitations.events.photos import served
from apps.invitations.guests import door, questions, rsvp
from apps.invitations.guests.forms import AnswerForm
from apps.invitations.models import Event, Household, Photo
from apps.invitations.public import files
from apps.invitations.public.rendering import PRIVATE, Sheet
from apps.invitations.schema import as_published, published_invitation

CARDS_A_MINUTE = 30
GuestView = Callable[..., HttpResponseBase]


def by_link(view: GuestView) -> GuestView:
    """Finds the published event and the household, if any, that the link's code stands for."""

    @login_not_required
    @wraps(view)
    def found(request: HttpRequest, code: str, **more: Any) -> HttpResponseBase:
        household = Household.objects.select_related("event").filter(code=code).first()
        event = household.event if household else Event.objects.filter(code=code).first()
        event = event and as_published(event)
        with translation.override(event.language if event else translation.get_language()):
            try:
                response = view(request, _open_to_guests(event), household, **more)
            except AppError as error:
                notice = render_to_string("invitations/guest/notice.html", {"error": error})
                response = HttpResponse(notice, status=error.status)
        for name, value in PRIVATE.items():
            response[name] = value
        return response

    return found


def _open_to_guests(event: Event | None) -> Event:
    if event is None:
        detail = _(
            "This link no longer works. The hosts may have replaced it, or part of it is missing. "
            "Look for a newer message from them, or ask them to send your link again."
        )
        raise AppError("not_found", detail, status=404)
    if not event.is_published:
        detail = _("This invitation is not ready yet. Please open it again later.")
        raise AppError("not_published", detail, status=404)
    return event


# A forged request would need the secret link, and with no Referer the CSRF check cannot pass.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
@by_link
def page(request: HttpRequest, event: Event, household: Household | None) -> HttpResponse:
    home = reverse("invitations:guest", args=[(household or event).code])
    # The QR code is this same link, so the host's camera app lands here too.
    is_host = household is not None and request.user.pk == event.owner_id
    if is_host and request.method != "POST" and door.is_open(event) and not request.GET:
        return redirect("invitations:check_in", (household or event).code)
    sheet = Sheet(event, published_invitation(event), home, household)
    if request.method != "POST" or household is None:
        return sheet.response(is_host=is_host, is_today=door.is_open(event))
    form = AnswerForm(request.POST)
    try:
        if not form.is_valid():
            detail = _("Choose how many will come, and keep the message under 500 characters.")
            raise AppError("invalid", detail)
        answers = questions.answers_in(event, request.POST)
        rsvp.answer(event, household, answers=answers, **form.cleaned_data)
    except AppError as error:
        return sheet.response(error.status, error=error.detail, typed=request.POST)
    return redirect(f"{home}{'?view' * is_host}#rsvp")


@require_safe
@by_link
def file(
    request: HttpRequest, event: Event, household: Household | None, name: str
) -> HttpResponse:
    if name == "card.pdf":
        check_rate(f"card:{(household or event).code}", CARDS_A_MINUTE)
    return files.shared_file(name, event, published_invitation(event), household)


@require_safe
@by_link
def photo(request: HttpRequest, event: Event, household: object, photo_id: int) -> HttpResponseBase:
    shown = [Photo.Use.COVER.value]
    if "gallery" in event.published_sections and "gallery" in event.sections:
        shown.append(Photo.Use.GALLERY)
    return served(get_object_or_404(event.photos, pk=photo_id, use__in=shown))
