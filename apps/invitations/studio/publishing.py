"""The pages that publish an invitation, and that ask the host about what is doubtful first."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.invitations.access import own_event, tab, version_named
from apps.invitations.choices import Section
from apps.invitations.claims.review import MESSAGES, Suspect, unconfirmed
from apps.invitations.events.editing import update_event
from apps.invitations.models import Event, Version
from apps.invitations.placeholders import all_facts, fill
from apps.invitations.sections import section_of
from apps.invitations.studio import versions
from apps.invitations.studio.advice import warnings_for


@require_POST
def publish(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    if "withdraw" in request.POST:
        versions.publish(event, None)
        messages.success(request, _("Guests can no longer open the invitation."))
        return redirect(event)
    return _publish(request, event, version_named(event, request.POST.get("version")))


def after_saving(request: UserRequest, event: Event, otherwise: str = "") -> HttpResponse:
    """Publish, pressed on a page with unsaved changes, sends that page's form first."""
    event.refresh_from_db()
    if request.POST.get("then") == "publish":
        return _publish(request, event, versions.draft_of(event))
    return redirect(otherwise or event)


def review(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    suspects = unconfirmed(event, versions.draft_of(event))
    if request.method == "POST":
        sent = (request.POST.get("path"), request.POST.get("phrase", "").replace("\r\n", "\n"))
        for suspect in suspects:
            if "language" in request.POST and suspect.reason == "language":
                versions.confirm_phrases(event, [suspect.phrase], suspect.path)
            elif (suspect.path, suspect.phrase) == sent:
                _settle(event, suspect, follow="follow" in request.POST)
        return redirect("invitations:review", event.pk)
    facts = all_facts(event)
    phrases = [_shown(event, s, facts) for s in suspects if s.reason != "language"]
    in_other_language = versions.section_labels(s.path for s in suspects if s.reason == "language")
    context = {"warnings": list(warnings_for(event)), "in_other_language": in_other_language}
    return tab(request, event, "review", phrases=phrases, **context)


def _publish(request: UserRequest, event: Event, version: Version) -> HttpResponse:
    if unconfirmed(event, version) or ("anyway" not in request.POST and any(warnings_for(event))):
        messages.warning(request, _("Not published yet. Check this first."))
        return redirect("invitations:review", event.pk)
    versions.publish(event, version)
    messages.success(request, _("Published. Every guest's link shows this version."))
    return redirect("invitations:share", event.pk)


def _settle(event: Event, suspect: Suspect, follow: bool) -> None:
    if not follow:
        versions.confirm_phrases(event, [suspect.phrase], suspect.path)
    elif suspect.suggestion and suspect.path in MESSAGES:
        update_event(event, {suspect.path: suspect.suggestion})
    elif suspect.suggestion:
        versions.edit(event, {suspect.path: suspect.suggestion}, {})


def _shown(event: Event, suspect: Suspect, facts: dict[str, str]) -> dict[str, Any]:
    before, _phrase, after = suspect.text.partition(suspect.phrase)
    section = section_of(suspect.path)
    if section in Section.values:
        label, page, anchor = str(Section(section).label), "words", f"#id_{suspect.path}"
    elif section in MESSAGES:
        is_reminder = section == "reminder_message"
        label, page, anchor = _("WhatsApp message"), "share", "?reminder=1" * is_reminder
    else:
        label, page, anchor = _("Details"), "details", ""
    return {
        "suspect": suspect,
        "label": label,
        "before": fill(before, facts),
        "after": fill(after, facts),
        "suggestion": fill(suspect.suggestion, facts),
        "edit_url": reverse(f"invitations:{page}", args=[event.pk]) + anchor,
    }
