"""The host's pages for the day itself: the tables, and checking households in."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from apps.accounts.requests import UserRequest
from apps.core.errors import AppError
from apps.core.quoting import storable
from apps.invitations.access import own_event, tab
from apps.invitations.guests import door, households, questions
from apps.invitations.guests.forms import CheckInForm
from apps.invitations.guests.paging import page_for
from apps.invitations.models import Event, Household
from apps.invitations.studio.publishing import after_saving


def tables(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    if request.method == "POST":
        with transaction.atomic():
            for pk in event.households.values_list("pk", flat=True):
                # Only what was changed on this page, so that another tab's work stays.
                typed = request.POST.get(f"table-{pk}")
                if typed is not None and typed != request.POST.get(f"was-{pk}"):
                    households.save_household(event, {"table": storable(typed).strip()[:20]}, pk)
        messages.success(request, _("Saved. Each household sees its table on its invitation."))
        return after_saving(request, event, request.get_full_path())
    context = {"page": page_for(request, event), "tables": door.seats_by_table(event)}
    return tab(request, event, "tables", **context)


def arrivals(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    context = {"page": page_for(request, event), "totals": households.totals(event)}
    return tab(request, event, "door", **context)


def check_in(request: UserRequest, code: str) -> HttpResponse:
    """Only for the event's owner: holding the household's code is not enough."""
    own = Household.objects.filter(event__in=Event.objects.of(request.user))
    household = get_object_or_404(own.select_related("event"), code=code)
    event = household.event
    if request.method == "POST":
        try:
            _count(request, household)
        except AppError as error:
            messages.error(request, error.detail)
        return redirect(request.path)
    expected = door.expected(household)
    context = {
        "event": event,
        "household": household,
        "expected": expected,
        "other_counts": [
            n for n in range(1, household.passes - household.arrived + 1) if n != expected
        ],
        "answers": questions.answers_of(event, household) if household.attending else [],
        "is_today": door.is_open(event),
        "totals": households.totals(event),
    }
    return render(request, "invitations/check_in.html", context)


def _count(request: UserRequest, household: Household) -> None:
    if "undo" in request.POST:
        households.save_household(household.event, {"arrived": 0}, household.pk)
        messages.success(request, _("Their passes are unused again."))
    elif (form := CheckInForm(request.POST)).is_valid():
        door.check_in(household, **form.cleaned_data)
        messages.success(request, _("Checked in: %(count)d.") % form.cleaned_data)
