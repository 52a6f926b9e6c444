"""The preview of a guest list, where the host corrects how it was read before importing it."""

import base64
import json
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from apps.accounts.requests import UserRequest
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.core.limits import accepts_upload
from apps.invitations.access import own_event, tab
from apps.invitations.guests.forms import ListForm
from apps.invitations.guests.labels import Role
from apps.invitations.guests.reading import Choices
from apps.invitations.guests.rows import FIXABLE
from apps.invitations.guests.serializers import ChoicesSerializer
from apps.invitations.guests.sheets import MAX_BYTES, content_of
from apps.invitations.guests.waiting import report_for
from apps.invitations.models import Event

_PREVIEW_LASTS = 24 * 3600


@accepts_upload(2 * MAX_BYTES)  # the file comes back in base64
def import_list(request: UserRequest, event_id: int) -> HttpResponse:
    """The preview carries the file, signed, so nothing is stored until the host agrees."""
    event = own_event(request, event_id)
    salt = f"guest list {event.pk}"
    if signed := request.POST.get("list"):
        try:
            content = base64.b64decode(signing.loads(signed, salt=salt, max_age=_PREVIEW_LASTS))
        except (signing.BadSignature, TypeError):
            detail = _("This preview has expired. Upload the list again.")
            raise AppError("preview_expired", detail) from None
        return _preview(request, event, content, signed)
    form = ListForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            content = content_of(form.cleaned_data["file"])
            signed = signing.dumps(base64.b64encode(content).decode(), salt=salt, compress=True)
            return _preview(request, event, content, signed)
    return tab(request, event, "import", form=form)


def _preview(request: UserRequest, event: Event, content: bytes, signed: str) -> HttpResponse:
    wants_import = "import" in request.POST
    agreed_to = request.POST.get("seen", "").split() if wants_import else []
    report = report_for("page", event, content, _choices(request.POST), agreed_to=agreed_to)
    if counts := report.get("imported"):
        messages.success(request, _("Households added: %(new)d. Updated: %(updated)d.") % counts)
        return redirect("invitations:guests", event.pk)
    if wants_import and not report["refusal"]:
        messages.warning(request, _("Nothing was imported yet. Check what your changes led to."))
    return tab(request, event, "import_preview", signed=signed, roles=Role.choices, **report)


def _choices(sent: QueryDict) -> Choices:
    def named(prefix: str) -> dict[str, Any]:
        return {key.removeprefix(prefix): sent[key] for key in sent if key.startswith(prefix)}

    fixes = {key: _fix(sent, key, original) for key, original in named("original-").items()}
    data: dict[str, Any] = {
        "header_row": sent.get("header_row") or None,
        "fixes": {key: fix for key, fix in fixes.items() if fix},
        "decisions": named("decision-"),
    }
    if sent.get("header_row") == sent.get("shown_header_row"):  # else the columns are others now
        data |= {"columns": named("column-"), "group_by_family": sent.get("group_by_family")}
    checked = ChoicesSerializer(data=data)
    if not checked.is_valid():
        raise AppError("invalid", _("This preview has expired. Upload the list again."))
    return Choices(**checked.validated_data)


def _fix(sent: QueryDict, key: str, original: str) -> dict[str, Any]:
    """Only what the host changed, so that the rest still follows the choice of columns."""
    typed: dict[str, Any] = {name: sent.get(f"{name}-{key}", "") for name in FIXABLE}
    typed["include"] = f"include-{key}" in sent
    with suppress(ValueError, AttributeError, RecursionError):
        was = json.loads(original)
        return {name: value for name, value in typed.items() if value != was.get(name)}
    return {}
