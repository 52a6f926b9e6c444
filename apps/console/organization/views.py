from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.console.organization import caps, invites, members
from apps.console.organization.forms import CapsForm, InviteForm
from apps.console.usage import charts
from apps.console.usage.views import DAYS, allowance
from apps.core.address import only_on_this_computer
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.core.views import page_of
from apps.generations import reports

CHANGES = {
    "deactivate": {"is_active": False},
    "reactivate": {"is_active": True},
    "promote": {"is_owner": True},
    "demote": {"is_owner": False},
}


def overview(request: UserRequest, **refused: forms.Form) -> HttpResponse:
    organization = members.owned_by(request.user)
    current = caps.overview(organization)
    page = page_of(request, members.members_of(request.user))
    rows = members.shared_spend(organization) & reports.last_days(DAYS)
    context = {
        **allowance(request.user),
        "organization": organization,
        "plan": current.plan,
        "page": page,
        "members": [
            (member, charts.cost_text(member.month))
            for member in members.with_use(organization, list(page))
        ],
        "invites": invites.open_invites(request.user),
        "unpublished": only_on_this_computer(),
        "invite_form": InviteForm(),
        "caps_form": CapsForm(current),
        "charts": charts.charts_of(rows, DAYS),
        **refused,
    }
    return render(request, "console/organization.html", context)


@require_POST
def change_member(request: UserRequest, user_id: int) -> HttpResponse:
    member = get_object_or_404(members.members_of(request.user), pk=user_id)
    if not (changes := CHANGES.get(request.POST.get("change", ""))):
        raise AppError("invalid", str(_("Choose what to change.")))
    members.change_member(request.user, member, **changes)
    messages.success(request, _("Saved."))
    return redirect(reverse("console:organization", query={"page": request.GET.get("page", "1")}))


@require_POST
def set_caps(request: UserRequest) -> HttpResponse:
    organization = members.owned_by(request.user)
    form = CapsForm(caps.overview(organization), request.POST)
    if form.is_valid():
        with errors_on(form):
            caps.set_caps(organization, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("console:organization")
    return overview(request, caps_form=form)


@require_POST
def invite(request: UserRequest) -> HttpResponse:
    organization, form = members.owned_by(request.user), InviteForm(request.POST)
    if not form.is_valid():
        return overview(request, invite_form=form)
    invites.create_invite(organization, form.cleaned_data["uses"])
    return redirect(reverse("console:organization", fragment="invites"))


@require_POST
def revoke(request: UserRequest, invite_id: int) -> HttpResponse:
    get_object_or_404(invites.open_invites(request.user), pk=invite_id).delete()
    messages.success(request, _("The link is revoked. Those who joined with it stay."))
    return redirect("console:organization")


def qr_code(request: UserRequest, invite_id: int) -> HttpResponse:
    return invites.qr_code(get_object_or_404(invites.open_invites(request.user), pk=invite_id))
