"""The host's guest list, and sending each household its link."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.core import signing
from django.db.models import prefetch_related_objects
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.address import only_on_this_computer
from apps.core.errors import AppError
from apps.core.forms import errors_on, refuse_if_outdated
from apps.core.limits import accepts_upload
from apps.core.views import page_of
from apps.invitations.access import own_event, tab
from apps.invitations.events import editing
from apps.invitations.guests import households, importing
from apps.invitations.guests.forms import (
    AnsweredHouseholdForm,
    HouseholdForm,
    ListForm,
    MessageForm,
)
from apps.invitations.guests.reading import GuestList
from apps.invitations.guests.sheets import MAX_BYTES
from apps.invitations.models import Event, Household
from apps.invitations.public import files, sharing

_PREVIEW_LASTS = 3600
_PREVIEW_ROWS = 300


def guests(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    form = HouseholdForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            added = households.save_household(event, form.cleaned_data)
            messages.success(request, _("%(name)s is on the list.") % {"name": added.name})
            return redirect("invitations:guests", event.pk)
    news = households.last_news(event)
    if request.htmx and request.GET.get("seen") == news:  # the page asks every few seconds
        return HttpResponse(status=204)
    answers = {"totals": households.totals(event), "rows": _rows(request, event), "seen": news}
    if request.htmx:
        return render(request, "invitations/answers.html", {"event": event, **answers})
    return tab(request, event, "guests", form=form, upload=ListForm(), **answers)


@accepts_upload(MAX_BYTES)
def import_list(request: UserRequest, event_id: int) -> HttpResponse:
    """The preview carries the list, signed, so nothing is stored until the host agrees."""
    event = own_event(request, event_id)
    salt = f"guest list {event.pk}"
    if "list" in request.POST:
        try:
            agreed = signing.loads(request.POST["list"], salt=salt, max_age=_PREVIEW_LASTS)
        except signing.BadSignature:
            raise AppError(
                "preview_expired", _("This preview has expired. Upload the list again.")
            ) from None
        counts = importing.import_guests(event, GuestList(**agreed)).counts
        messages.success(request, _("Households added: %(new)d. Updated: %(updated)d.") % counts)
        return redirect("invitations:guests", event.pk)
    form = ListForm(request.POST or None, request.FILES or None)
    context: dict[str, Any] = {}
    if form.is_valid():
        with errors_on(form):
            found = importing.read_for(event, form.cleaned_data["file"])
            plan = importing.plan_import(event, found)
            signed = signing.dumps(asdict(found), salt=salt, compress=True)
            context = {"plan": plan, "lines": plan.lines[:_PREVIEW_ROWS], "signed": signed}
    return tab(request, event, "import", form=form, **context)


def export(request: UserRequest, event_id: int) -> HttpResponseBase:
    return households.export(own_event(request, event_id))


def household(request: UserRequest, event_id: int, household_id: int) -> HttpResponse:
    found = _own_household(request, event_id, household_id)
    initial = {name: getattr(found, name) for name in AnsweredHouseholdForm.base_fields}
    form = AnsweredHouseholdForm(request.POST or None, initial=initial)
    seen = refuse_if_outdated(form, [initial[name] for name in HouseholdForm.base_fields])
    if "delete" in request.POST:
        found.delete()
        return redirect("invitations:guests", event_id)
    if "renew" in request.POST:
        households.renew_link(found)
        messages.success(request, _("The old link no longer works. Send them the new one."))
        return redirect("invitations:household", event_id, household_id)
    if form.is_valid():
        with errors_on(form):
            households.save_household(found.event, form.changes(), found.pk)
            return redirect("invitations:guests", event_id)
    shown = {"household": found, "whatsapp": sharing.whatsapp_link(found.event, found)}
    return tab(request, found.event, "household", form=form, seen=seen, **shown)


@require_POST
def sent(request: UserRequest, event_id: int, household_id: int) -> HttpResponse:
    households.mark_sent(_own_household(request, event_id, household_id))
    return HttpResponse(status=204)


def share(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    form = MessageForm(
        request.POST or None, initial={"share_message": sharing.message_pattern(event)}
    )
    if form.is_valid():
        with errors_on(form):
            if form.has_changed():
                editing.update_event(event, form.cleaned_data)
            return redirect("invitations:share", event.pk)
    prefetch_related_objects([event], "places")
    page = _rows(request, event)
    links = [(row, sharing.whatsapp_link(event, row)) for row in page]
    return tab(
        request, event, "share", form=form, rows=page, links=links, loopback=only_on_this_computer()
    )


def file(request: UserRequest, event_id: int, name: str, household_id: int = 0) -> HttpResponse:
    event = own_event(request, event_id)
    found = get_object_or_404(event.households, pk=household_id) if household_id else None
    return files.hosts_file(name, event, found)


def _own_household(request: UserRequest, event_id: int, household_id: int) -> Household:
    return get_object_or_404(own_event(request, event_id).households, pk=household_id)


def _rows(request: UserRequest, event: Event) -> Any:
    query = request.GET
    return page_of(
        request, households.households_of(event, query.get("show", ""), query.get("q", "")), 50
    )
