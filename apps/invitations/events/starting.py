"""The pages that start an event: from a paragraph that the host confirms, or from a form."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from apps.accounts.requests import UserRequest
from apps.core.choices import current_language
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.invitations.access import own_event
from apps.invitations.choices import Section
from apps.invitations.events import editing
from apps.invitations.events.forms import (
    DescriptionForm,
    NewEventForm,
    UnderstoodForm,
    row_formsets,
    rows_of,
    stored_rows,
)
from apps.invitations.events.schedule import matched
from apps.invitations.models import Event
from apps.invitations.studio import generation
from apps.jobs.models import Job


def new(request: UserRequest) -> HttpResponse:
    is_paragraph = "describe" in request.POST
    paragraph = DescriptionForm(request.POST if is_paragraph else None, auto_id="paragraph_%s")
    typed = None if is_paragraph else request.POST or None
    form = NewEventForm(typed, initial={"language": current_language()})
    if paragraph.is_valid():
        with errors_on(paragraph):
            return redirect(generation.describe(request.user, **paragraph.cleaned_data).url)
    if form.is_valid():
        with errors_on(form):
            return redirect(editing.create_event(request.user, form.facts()))
    context = {
        "form": form,
        "paragraph": paragraph,
        "has_model": generation.has_model(request.user),
    }
    return render(request, "invitations/new.html", context)


def understood(request: UserRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.of(request.user), pk=job_id, kind=generation.DESCRIBE)
    event = own_event(request, job.payload["event_id"]) if job.payload["event_id"] else None
    if event and job.payload.get("confirmed"):
        return redirect(event)
    context = {"job": job, "description": job.payload["request"]}
    if job.is_open:
        return render(request, "invitations/understood.html", context)
    # After a failure the same form is shown empty, so the paragraph is not typed in vain.
    result = job.result or {}
    facts = result.get("facts", {})
    form = _form(request, facts, event)
    lists = row_formsets(request.POST or None, _rows(facts, event))
    if form.is_valid() and all(formset.is_valid() for formset in lists.values()):
        with errors_on(form):
            confirmed = form.facts(event) | {name: rows_of(rows) for name, rows in lists.items()}
            return redirect(_confirm(request, job, event, confirmed))
    context |= {"form": form, "lists": lists, "left_out": result.get("left_out")}
    return render(request, "invitations/understood.html", context)


def _form(request: UserRequest, facts: dict[str, Any], event: Event | None) -> UnderstoodForm:
    initial: dict[str, Any] = {"language": current_language()}
    if event:
        initial = {name: getattr(event, name) for name in (*UnderstoodForm.Meta.fields, "timezone")}
        initial["date"] = event.local_start.date()
    proposed = {name: fact for name, fact in facts.items() if name in UnderstoodForm.base_fields}
    initial |= {name: fact["value"] for name, fact in proposed.items()}
    form = UnderstoodForm(request.POST or None, initial=initial)
    form.quotes = {name: fact["quote"] for name, fact in proposed.items()}
    return form


def _rows(facts: dict[str, Any], event: Event | None) -> dict[str, list[dict[str, Any]]]:
    """The proposed rows, merged into those that the event has."""
    moments, sponsors = facts.get("moments", []), facts.get("sponsors", [])
    if event is None:
        return {"moments": moments, "sponsors": sponsors}
    stored = stored_rows(event)
    by_number = {row["number"]: row for row in stored["moments"]}
    sought = [row | {"time": row["time"] and f"{row['time']}:00"} for row in moments]
    matches = matched(sought, list(event.moments.all()), "title", "place_name", "time")
    for index, row in enumerate(moments):
        if index not in matches:
            stored["moments"].append(row)
            continue
        known = by_number[matches[index].number]
        if row["place_name"] not in ("", known["place_name"]):
            known.update(address="", map_url="")
        known.update((name, value) for name, value in row.items() if value)
    names = {row["names"] for row in stored["sponsors"]}
    sponsors = stored["sponsors"] + [row for row in sponsors if row["names"] not in names]
    return {"moments": stored["moments"], "sponsors": sponsors}


def _confirm(request: UserRequest, job: Job, event: Event | None, facts: dict[str, Any]) -> Event:
    shown = {
        Section.SPONSORS: facts["sponsors"],
        Section.DRESS_CODE: facts["dress_code"],
        Section.ITINERARY: any(row["title"] and not row["place_name"] for row in facts["moments"]),
    }
    facts["sections"] = [*(event.sections if event else []), *filter(shown.get, shown)]
    if event:
        event = editing.update_event(event, facts)
        _mark_confirmed(job, event)
        return event
    with transaction.atomic():
        event = editing.create_event(request.user, facts | {"description": job.payload["request"]})
        _mark_confirmed(job, event)
    try:
        generation.generate(event, event.description)
    except AppError as error:
        detail = _("Your details are saved, with built-in wording for now. %(reason)s")
        messages.warning(request, detail % {"reason": error.detail})
    return event


def _mark_confirmed(job: Job, event: Event) -> None:
    """So that Back and a second tap lead to the event instead of making another."""
    payload = job.payload | {"event_id": event.pk, "confirmed": True}
    Job.objects.filter(pk=job.pk).update(payload=payload)
