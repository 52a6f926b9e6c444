from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts import forms, joining
from apps.accounts.models import Token, User
from apps.accounts.requests import UserRequest
from apps.accounts.tokens import issue_token
from apps.core.choices import current_language
from apps.core.forms import errors_on
from apps.core.limits import check_rate
from apps.core.views import page_of

BACKEND = "apps.accounts.backend.Backend"
# By address, which a whole school may share. The lock-out is what guards each name.
SIGN_INS_A_MINUTE = 300


class Login(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = forms.LoginForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(no_users=not User.objects.exists(), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        check_rate(f"sign-in:{request.META['REMOTE_ADDR']}", SIGN_INS_A_MINUTE)
        return super().post(request, *args, **kwargs)


class Reset(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = forms.ResetForm
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username.casefold())
        return super().form_valid(form)


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/set_password.html"
    form_class = forms.PasswordForm
    success_url = reverse_lazy("accounts:profile")
    success_message = _("Your password is changed.")


@login_not_required
@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    invite = joining.find_invite(code)
    form = (forms.JoinForm if invite.organization else forms.FoundingForm)(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            user = form.save(commit=False)
            user.language = current_language()
            joining.join(invite, user, form.cleaned_data.get("organization_name", ""))
            login(request, user, BACKEND)
            return redirect("/welcome" if user.is_superuser else "/")
    return render(request, "accounts/join.html", {"form": form, "invite": invite})


def profile(request: UserRequest) -> HttpResponse:
    form = forms.ProfileForm(request.POST or None, instance=request.user)
    if form.is_valid():
        request.user.save(update_fields=form.changed_data)
        with translation.override(request.user.language or current_language()):
            messages.success(request, str(_("Saved.")))
        return redirect("accounts:profile")
    return render(request, "accounts/profile.html", {"form": form})


@never_cache
def tokens(request: UserRequest) -> HttpResponse:
    form, secret = forms.TokenForm(request.POST or None), None
    if form.is_valid():
        secret = issue_token(request.user, form.cleaned_data["name"])[1]
        form = forms.TokenForm()
    rows = page_of(request, Token.objects.of(request.user).order_by("-pk"))
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret, "tokens": rows})


@require_POST
def revoke(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(Token.objects.of(request.user), pk=pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("accounts:tokens")
