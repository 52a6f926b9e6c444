from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts import forms
from apps.accounts.mail import addresses
from apps.accounts.mail.sending import mail_is_on
from apps.accounts.requests import UserRequest
from apps.accounts.sign_in_views import check_sign_in_rate
from apps.accounts.views import profile_page
from apps.core.forms import errors_on
from apps.core.limits import hashes_password


@hashes_password
@require_POST
def set_address(request: UserRequest) -> HttpResponse:
    form = forms.EmailForm(request.user, request.POST)
    if form.is_valid():
        with errors_on(form):
            addresses.set_address(request.user, form.cleaned_data["email"], form.password)
            if not request.user.email_confirmed:
                messages.success(request, _("Look for our email, and open its link to confirm."))
            return redirect("accounts:profile")
    return profile_page(request, email_form=form)


@require_POST
def remove_address(request: UserRequest) -> HttpResponse:
    addresses.remove_address(request.user)
    messages.success(request, _("Your email address is removed."))
    return redirect("accounts:profile")


@login_not_required
@never_cache
def confirm(request: HttpRequest, code: str) -> HttpResponse:
    """It takes a click, since mail scanners open links."""
    user = addresses.user_to_confirm(code)
    if request.method == "POST":
        addresses.confirm(user)
        messages.success(request, _("The email address is confirmed."))
        return redirect("accounts:profile" if request.user == user else "/")
    return render(request, "accounts/confirm_email.html", {"account": user})


@login_not_required
def forgot(request: HttpRequest) -> HttpResponse:
    form = forms.ForgotForm(request.POST or None) if mail_is_on() else None
    if form and form.is_valid():
        check_sign_in_rate(request)
        addresses.mail_password_links(form.cleaned_data["name"])
        notice = _("If that account has a confirmed email address, an email is on its way.")
        messages.success(request, notice)
        return redirect("accounts:forgot")
    return render(request, "accounts/forgot.html", {"form": form})
