"""The host's guest list, and sending each household its link."""

from django import forms
from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.address import only_on_this_computer
from apps.core.errors import Conflict
from apps.core.forms import errors_on, refuse_if_outdated
from apps.invitations.access import own_event, tab
from apps.invitations.events import editing
from apps.invitations.guests import households, questions
from apps.invitations.guests.forms import (
    AnsweredHouseholdForm,
    HouseholdForm,
    ListForm,
    MessageForm,
    QuestionFormSet,
)
from apps.invitations.guests.paging import page_for
from apps.invitations.guests.rsvp import takes_answers
from apps.invitations.models import Event, Household
from apps.invitations.public import files, sharing
from apps.invitations.studio.publishing import after_saving


def guests(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    form, is_duplicate = HouseholdForm(request.POST or None), False
    if form.is_valid():
        with errors_on(form):
            anyway = {"allow_duplicate": "anyway" in request.POST}
            try:
                added = households.save_household(event, form.cleaned_data | anyway)
            except Conflict:
                is_duplicate = True
                raise
            messages.success(request, _("Added: %(name)s.") % {"name": added.name})
            return redirect("invitations:guests", event.pk)
    news = households.last_news(event)
    if request.htmx and request.GET.get("seen") == news:  # the page asks every few seconds
        return HttpResponse(status=204)
    answers = {"totals": households.totals(event), "page": page_for(request, event), "seen": news}
    if request.htmx:
        return render(request, "invitations/answers.html", {"event": event, **answers})
    return tab(
        request, event, "guests", form=form, upload=ListForm(), is_duplicate=is_duplicate, **answers
    )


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
    shown: dict[str, object] = {
        "household": found,
        "whatsapp": sharing.whatsapp_link(found.event, found),
    }
    shown["answers"] = questions.answers_of(found.event, found) if found.attending else []
    return tab(request, found.event, "household", form=form, seen=seen, **shown)


@require_POST
def sent(request: UserRequest, event_id: int, household_id: int) -> HttpResponse:
    households.mark_sent(_own_household(request, event_id, household_id), "reminder" in request.GET)
    return HttpResponse(status=204)


def share(request: UserRequest, event_id: int) -> HttpResponse:
    event, is_reminder = own_event(request, event_id), "reminder" in request.GET
    field, built_in = (
        sharing.message_field(is_reminder),
        sharing.built_in_message(event, is_reminder),
    )
    form = MessageForm(request.POST or None, initial={"message": getattr(event, field) or built_in})
    if form.is_valid():
        with errors_on(form):
            if form.has_changed():
                editing.update_event(event, {field: form.cleaned_data["message"]})
            return after_saving(request, event, request.get_full_path())
    prefetch_related_objects([event], "moments")
    page = page_for(request, event, "waiting" if is_reminder else "")
    context = {
        "links": [(h, sharing.whatsapp_link(event, h, is_reminder)) for h in page.households],
        "is_reminder": is_reminder,
        "takes_answers": takes_answers(event),
        "loopback": only_on_this_computer(),
    }
    return tab(request, event, "share", form=form, page=page, **context)


def own_questions(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    stored = [q | {"options": "\n".join(q["options"])} for q in event.questions]
    form = forms.Form(request.POST or None)  # only to carry a refusal
    rows = QuestionFormSet(
        request.POST or None, initial=None if request.POST else stored, prefix="questions"
    )
    seen = refuse_if_outdated(form, stored)
    if form.is_valid() and rows.is_valid():
        with errors_on(form):
            asked = list(filter(None, (row.question() for row in rows)))
            editing.update_event(event, {"questions": asked})
            messages.success(request, _("Saved. Guests are asked these questions from now on."))
            return after_saving(request, event, request.path)
    context = {"totals": questions.totals(event), "ideas": _question_ideas(event)}
    return tab(request, event, "questions", form=form, rows=rows, seen=seen, **context)


def _question_ideas(event: Event) -> list[dict[str, str]]:
    """In the guests' language."""
    with translation.override(event.language):
        meals = "\n".join([_("Meat"), _("Fish"), _("Vegetarian")])
        return [
            {"label": _("Choice of meal"), "kind": questions.Kind.PER_PERSON, "options": meals},
            {"label": _("Any allergies?"), "kind": questions.Kind.TEXT, "options": ""},
            {"label": _("Names of those coming"), "kind": questions.Kind.TEXT, "options": ""},
        ]


def file(request: UserRequest, event_id: int, name: str, household_id: int = 0) -> HttpResponse:
    event = own_event(request, event_id)
    found = get_object_or_404(event.households, pk=household_id) if household_id else None
    return files.hosts_file(name, event, found)


def _own_household(request: UserRequest, event_id: int, household_id: int) -> Household:
    return get_object_or_404(own_event(request, event_id).households, pk=household_id)
