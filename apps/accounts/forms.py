from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_variables

from apps.accounts import password_links
from apps.accounts.backend import deactivated
from apps.accounts.models import User
from apps.core.choices import Language

PASSWORD_HELP = _("At least 8 characters. A short sentence is easy to remember.")


@cache
def timezones() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime"})


class BrowserTimezone(forms.CharField):
    """Filled in by site.js. A zone that is missing or unknown becomes UTC."""

    def __init__(self) -> None:
        super().__init__(required=False, widget=forms.HiddenInput({"data-timezone": True}))

    def clean(self, value: Any) -> str:
        return value if value in timezones() else "UTC"


class LoginForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That name and password do not match."),
    }

    def confirm_login_allowed(self, user: Any) -> None:
        if not user.is_active:
            raise forms.ValidationError(deactivated().detail, code="inactive")

    @sensitive_variables()
    def get_invalid_login_error(self) -> forms.ValidationError:
        name, password = self.cleaned_data["username"], self.cleaned_data["password"]
        # During a lock-out, a guess must not be checked against anything.
        is_locked = getattr(self.request, "axes_locked_out", False)
        if not is_locked and (link := password_links.reset_that_replaced(name, password)):
            problem = _("That was your password until it was replaced.")
            return forms.ValidationError(f"{problem} {password_links.describe(link)}")
        return super().get_invalid_login_error()


class CardForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=40,
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "characters", "autofocus": True}
        ),
    )

    def clean_code(self) -> str:
        return "".join(filter(str.isalnum, self.cleaned_data["code"]))


class ForgotForm(forms.Form):
    name = forms.CharField(label=_("Your username or email address"), max_length=254)


class ConfirmIdentityForm(forms.Form):
    """Asks for the password, if the account has one."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if user.has_usable_password():
            self.fields["password"] = forms.CharField(
                label=_("Your password"),
                strip=False,
                widget=forms.PasswordInput({"autocomplete": "current-password"}),
            )

    @property
    def password(self) -> str:
        return self.cleaned_data.get("password", "")


class EmailForm(ConfirmIdentityForm):
    email = forms.EmailField(label=_("Email address"), max_length=254)


class JoinForm(auth_forms.UserCreationForm):
    timezone = BrowserTimezone()

    class Meta:
        model = User
        fields = ("username", "display_name", "timezone")
        labels = {"display_name": _("Your name (optional)")}
        help_texts = {"username": _("Letters and digits, without spaces.")}
        error_messages = {
            "username": {"invalid": _("Leave out spaces and symbols, as in ana.lopez.")}
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class FoundingForm(JoinForm):
    organization_name = forms.CharField(
        label=_("Your family, class or school (optional)"), max_length=150, required=False
    )


class _PlainHelp(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class ResetForm(_PlainHelp):
    timezone = BrowserTimezone()

    def save(self, commit: bool = True) -> User:
        if self.user.last_login is None:
            self.user.timezone = self.cleaned_data["timezone"]
        return super().save(commit)


class PasswordForm(_PlainHelp, auth_forms.PasswordChangeForm):
    pass


class ProfileForm(forms.ModelForm[User]):
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[("", _("As my browser")), *Language.choices]
    )
    timezone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in timezones()],
        help_text=_("Your day of reviews starts and ends by this clock."),
    )

    class Meta:
        model = User
        fields = ("display_name", "language", "timezone")
        labels = {"display_name": _("Your name (optional)")}
        help_texts = {"display_name": _("Your teachers and your organization's owners see it.")}


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=80, required=False)
