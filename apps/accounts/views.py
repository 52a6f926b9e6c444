"""A user's own settings."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts import forms, password_links
from apps.accounts.mail.sending import mail_is_on
from apps.accounts.models import Token
from apps.accounts.oidc.client import oidc_is_on
from apps.accounts.oidc.identities import identity_of
from apps.accounts.requests import UserRequest
from apps.accounts.tokens import find_token, issue_token
from apps.core.choices import current_language
from apps.core.limits import hashes_password
from apps.core.views import page_of

# It carries a new secret over the redirect, so that the server never stores one.
NEW_TOKEN_COOKIE = "peldano_new_token"


@hashes_password
class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/set_password.html"
    form_class = forms.PasswordForm
    success_url = reverse_lazy("accounts:profile")
    success_message = _("Your password is changed.")


def profile(request: UserRequest) -> HttpResponse:
    form = forms.ProfileForm(request.POST or None, instance=request.user)
    if form.is_valid():
        request.user.save(update_fields=form.changed_data)
        with translation.override(request.user.language or current_language()):
            messages.success(request, str(_("Saved.")))
        return redirect("accounts:profile")
    return profile_page(request, form=form)


def profile_page(request: UserRequest, **bound_forms: Any) -> HttpResponse:
    user = request.user
    context = {
        "form": forms.ProfileForm(instance=user),
        "email_form": mail_is_on() and forms.EmailForm(user, initial={"email": user.email}),
        "school_form": oidc_is_on() and forms.ConfirmIdentityForm(user, auto_id="school_%s"),
        "identity": oidc_is_on() and identity_of(user),
        "resets": [password_links.describe(link) for link in password_links.used_links(user)],
    }
    return render(request, "accounts/profile.html", context | bound_forms)


@never_cache
def tokens(request: UserRequest) -> HttpResponse:
    form = forms.TokenForm(request.POST or None)
    if form.is_valid():
        secret = issue_token(request.user, form.cleaned_data["name"])[1]
        response: HttpResponse = redirect("accounts:tokens")
        response.set_cookie(
            NEW_TOKEN_COOKIE, secret, 60, path=request.path, secure=settings.HTTPS, httponly=True
        )
        return response
    secret = request.COOKIES.get(NEW_TOKEN_COOKIE, "")
    new = find_token(secret) if secret else None
    context = {
        "form": form,
        "secret": new and new.owner == request.user and secret,
        "tokens": page_of(request, Token.objects.of(request.user).order_by("-pk")),
    }
    response = render(request, "accounts/tokens.html", context)
    if secret:
        response.delete_cookie(NEW_TOKEN_COOKIE, request.path)
    return response


@require_POST
def revoke(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(Token.objects.of(request.user), pk=pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("accounts:tokens")
