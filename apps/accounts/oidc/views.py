from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts import forms
from apps.accounts.backend import confirm_identity
from apps.accounts.oidc import client, identities
from apps.accounts.requests import UserRequest
from apps.accounts.sign_in_views import check_sign_in_rate, sign_in
from apps.accounts.views import profile_page
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.core.limits import hashes_password

# In the session, while the user is at the provider: where to go next, or whom to connect.
PENDING = "oidc"


@login_not_required
@never_cache
def start(request: HttpRequest) -> HttpResponse:
    if not client.oidc_is_on():
        return redirect("accounts:login")
    check_sign_in_rate(request)
    following = request.GET.get("next", "")
    is_here = following.startswith("/") and url_has_allowed_host_and_scheme(following, None)
    try:
        response = client.redirect_to_provider(request)
    except AppError as error:
        return _refused(request, error)
    zone = forms.BrowserTimezone().clean(request.GET.get("timezone"))
    request.session[PENDING] = {"next": following if is_here else "/", "timezone": zone}
    return _leave_for(request, response["Location"]) if "timezone" in request.GET else response


@hashes_password
@require_POST
def connect(request: UserRequest) -> HttpResponse:
    if not client.oidc_is_on():
        return redirect("accounts:profile")
    form = forms.ConfirmIdentityForm(request.user, request.POST, auto_id="school_%s")
    if form.is_valid():
        with errors_on(form):
            confirm_identity(request.user, form.password)
            url = client.redirect_to_provider(request)["Location"]
            request.session[PENDING] = {"connect": request.user.pk}
            return _leave_for(request, url)
    return profile_page(request, school_form=form)


@require_POST
def disconnect(request: UserRequest) -> HttpResponse:
    identities.disconnect(request.user)
    messages.success(request, _("Your school account is disconnected."))
    return redirect("accounts:profile")


@login_not_required
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    pending = request.session.pop(PENDING, None)
    if not (client.oidc_is_on() and pending):
        return (
            redirect("/") if request.user.is_authenticated else _refused(request, client.refused())
        )
    try:
        claims = client.verified_claims(request)
        if request.user.is_authenticated and pending.get("connect") == request.user.pk:
            identities.connect(request.user, claims)
            messages.success(request, _("You can now sign in with your school account."))
            return redirect("accounts:profile")
        user = identities.user_for(claims)
    except AppError as error:
        return _refused(request, error)
    if user.last_login is None:
        user.timezone = pending.get("timezone", "UTC")
        user.save(update_fields=["timezone"])
    sign_in(request, user)
    return redirect(pending.get("next", "/"))


def _leave_for(request: HttpRequest, url: str) -> HttpResponse:
    """After a form, `form-action` would block a redirect, to the provider or on from it."""
    response = render(request, "accounts/leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response


def _refused(request: HttpRequest, error: AppError) -> HttpResponse:
    messages.error(request, error.detail)
    return redirect("accounts:profile" if request.user.is_authenticated else "accounts:login")
