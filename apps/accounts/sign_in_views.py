"""Signing in and joining: the pages for people who have no session yet."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, user_logged_in
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from apps.accounts import forms, joining, password_links
from apps.accounts.models import Invite, User
from apps.accounts.oidc.client import oidc_is_on
from apps.accounts.preferences import as_seen_by
from apps.core.choices import current_language
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.core.limits import check_rate, hashes_password

BACKEND = "apps.accounts.backend.Backend"
# By address, which a whole school may share. The lock-out is what guards each name.
SIGN_INS_A_MINUTE = 300


def check_sign_in_rate(request: HttpRequest) -> None:
    check_rate(f"sign-in:{request.META['REMOTE_ADDR']}", SIGN_INS_A_MINUTE)


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, BACKEND)


@receiver(user_logged_in)
def tell_of_resets(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """At every sign-in for a month: the first may be by the link's issuer."""
    for link in password_links.recent_resets(user)[:3]:
        with as_seen_by(user, user.language or current_language()):
            messages.warning(request, password_links.describe(link), fail_silently=True)


@hashes_password
class Login(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = forms.LoginForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        no_users = not User.objects.exists()
        return super().get_context_data(no_users=no_users, has_school=oidc_is_on(), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        check_sign_in_rate(request)
        return super().post(request, *args, **kwargs)


class _StoredLinks:
    """Stands in for Django's token generator."""

    def check_token(self, user: User, code: str | None) -> bool:
        self.link = password_links.find_link(code or "")
        return self.link is not None and self.link.user == user


@hashes_password
class Reset(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = forms.ResetForm

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.token_generator = self.links = _StoredLinks()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(link=self.validlink and self.links.link, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        assert self.links.link
        user = form.save(commit=False)
        password_links.use_link(self.links.link, user)
        del self.request.session[auth_views.INTERNAL_RESET_SESSION_TOKEN]
        sign_in(self.request, user)
        return redirect("/")


@login_not_required
@never_cache
def card(request: HttpRequest) -> HttpResponse:
    """The code on a sign-in card, for those who cannot scan its link."""
    form = forms.CardForm(request.POST or None)
    if form.is_valid():
        check_sign_in_rate(request)
        code = form.cleaned_data["code"]
        if link := password_links.find_link(code):
            return redirect(password_links.link_path(link.user, code))
        problem = _("This code is mistyped, expired or used. Check it, or ask for a new one.")
        form.add_error("code", problem)
    return render(request, "accounts/card.html", {"form": form})


@hashes_password
@login_not_required
@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    invite = joining.find_invite(code)
    if isinstance(request.user, User) and invite.organization:
        return _join_signed_in(request, invite, request.user)
    form = (forms.JoinForm if invite.organization else forms.FoundingForm)(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            user = form.save(commit=False)
            user.language = current_language()
            joining.join(invite, user, form.cleaned_data.get("organization_name", ""))
            sign_in(request, user)
            return redirect("/welcome" if user.is_superuser else "/")
    context = {"form": form, "invite": invite, "has_school": oidc_is_on(), "next": request.path}
    return render(request, "accounts/join.html", context)


def _join_signed_in(request: HttpRequest, invite: Invite, user: User) -> HttpResponse:
    context: dict[str, Any] = {"invite": invite, "moves": user.organization != invite.organization}
    if request.method == "POST":
        try:
            joining.accept(invite, user, move="move" in request.POST)
        except AppError as error:
            context["problem"] = error.detail
        else:
            name = invite.group_name or invite.organization
            messages.success(request, _("You are in %(name)s.") % {"name": name})
            return redirect("/")
    return render(request, "accounts/join_signed_in.html", context)
