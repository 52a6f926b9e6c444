from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.database import load
from apps.core.errors import AppError, Forbidden
from apps.core.limits import check_rate

# Staff run the site. No app that holds what learners wrote is among these.
STAFF_APPS = {"accounts", "generations", "jobs", "prompts", "providers", "quotas"}
CONFIRMATIONS_A_MINUTE = 5
RECENT_SIGN_IN = timedelta(minutes=10)


class Backend(ModelBackend):
    """Names match in any case, since phones capitalise them. Staff need no permission rows."""

    def authenticate(
        self, request: Any, username: str | None = None, password: str | None = None, **extra: Any
    ) -> Any:
        """Returns a deactivated user too, so that the form can say so. `get_user` does not."""
        if password is None:
            return None
        if user := User.named(username).first():
            return user if user.check_password(password) else None
        User().set_password(password)  # an unknown name takes as long as a wrong password
        return None

    def get_user(self, user_id: int) -> User | None:
        return next(iter(load(User, "WHERE id = %s AND is_active", user_id)), None)

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        return self.has_module_perms(user_obj, perm.partition(".")[0])

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return user_obj.is_active and user_obj.is_staff and app_label in STAFF_APPS


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The lock-out counts "Ana" and "ana" as one name."""
    name = (credentials or {}).get("username") or request.POST.get("username", "")
    return name.casefold()[:150]


def unlock(user: User) -> None:
    """Forget the wrong passwords tried for this user, at every address."""
    reset(username=user.username.casefold())


def locked_out(users: Iterable[User]) -> list[User]:
    """Those who cannot sign in just now, at some address, for too many wrong passwords."""
    locks = AccessAttempt.objects.filter(
        failures_since_start__gte=settings.AXES_FAILURE_LIMIT,
        attempt_time__gt=timezone.now() - timedelta(hours=settings.AXES_COOLOFF_TIME),
    )
    names = set(locks.values_list("username", flat=True))
    return [user for user in users if user.username.casefold() in names]


def confirm_identity(user: User, password: str) -> None:
    """Before a grave change. An account with no password must have signed in just now."""
    check_rate(f"confirm:{user.pk}", CONFIRMATIONS_A_MINUTE)
    if user.has_usable_password():
        if not user.check_password(password):
            raise AppError("wrong_password", _("That is not your password."))
    elif not user.last_login or user.last_login < timezone.now() - RECENT_SIGN_IN:
        detail = _("To show that it is you, sign out, sign in again, and repeat this.")
        raise Forbidden("sign_in_again", detail)


def deactivated() -> Forbidden:
    detail = _(
        "This account is deactivated, and its work is kept. "
        "Ask your organization's owner or the site's staff to reactivate it."
    )
    return Forbidden("deactivated", detail)
