"""The preview of a guest list, where the host corrects how it was read before importing it."""

import base64
import hashlib
import io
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
from apps.invitations.guests import importing
from apps.invitations.guests.forms import ListForm
from apps.invitations.guests.labels import Role
from apps.invitations.guests.reading import Choices, GuestList
from apps.invitations.guests.rows import FIXABLE
from apps.invitations.guests.serializers import ChoicesSerializer
from apps.invitations.guests.sheets import MAX_BYTES
from apps.invitations.models import Event

_PREVIEW_LASTS = 24 * 3600
_MAX_LINES = 300
# Together with the columns, these stay under Django's limit of 1,000 fields in a form.
_MAX_FIXES, _MAX_DECISIONS = 100, 250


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
            content = form.cleaned_data["file"].read()
            signed = signing.dumps(base64.b64encode(content).decode(), salt=salt, compress=True)
            return _preview(request, event, content, signed)
    return tab(request, event, "import", form=form)


def _preview(request: UserRequest, event: Event, content: bytes, signed: str) -> HttpResponse:
    choices = _choices(request.POST)
    found = importing.read_for(event, io.BytesIO(content), choices)
    if not found.columns:
        found.check()
    plan = importing.plan_import(event, found, choices.decisions)
    seen = _fingerprints(found, plan)
    refusal = ""
    try:
        found.check()
    except AppError as error:
        refusal = error.detail
    if "import" in request.POST and not refusal:
        if seen <= set(request.POST.get("seen", "").split()):
            counts = importing.import_guests(event, found, choices.decisions).counts
            messages.success(
                request, _("Households added: %(new)d. Updated: %(updated)d.") % counts
            )
            return redirect("invitations:guests", event.pk)
        messages.warning(request, _("Nothing was imported yet. Check what your changes led to."))
    context = {
        "found": found,
        "plan": plan,
        "signed": signed,
        "seen": " ".join(seen),
        "refusal": refusal,
        "roles": Role.choices,
        "can_group": Role.FAMILY in found.header.found,
        "lines": plan.lines[:_MAX_LINES],
        "similar": [line for line in plan.lines if line.resembles][:_MAX_DECISIONS],
        **_doubtful(found, plan),
    }
    return tab(request, event, "import_preview", **context)


def _doubtful(found: GuestList, plan: importing.Plan) -> dict[str, Any]:
    """The rows to offer for correction, and the problems that have no such row on the page."""
    rows = [row for row in found.rows if row.problems or row.fix or not row.is_guest]
    editable = sorted(rows, key=lambda row: not row.fix)[:_MAX_FIXES]
    keys = {row.key for row in editable}
    shown = {id(problem) for row in editable for problem in row.problems}
    asked = {line.row.key for line in plan.lines if line.resembles}
    return {
        "editable": [(row, json.dumps(row.original)) for row in rows if row.key in keys],
        "other_problems": [
            problem
            for problem in plan.row_problems
            if id(problem) not in shown
            and not (problem["key"] in asked and problem["field"] == "name")
        ][:_MAX_LINES],
    }


def _fingerprints(found: GuestList, plan: importing.Plan) -> set[str]:
    """One for the layout and one for each problem: the host must have seen them all."""
    layout = (found.header.index, found.is_grouped, [column.role for column in found.columns])
    parts = [layout, *((p["key"], p["detail"]) for p in plan.row_problems)]
    return {hashlib.sha256(repr(part).encode()).hexdigest()[:8] for part in parts}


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
