from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from apps.accounts.models import User

# Staff run the site. No app that holds what learners wrote is among these.
STAFF_APPS = {"accounts", "generations", "jobs", "prompts", "providers", "quotas"}


class Backend(ModelBackend):
    """Names match in any case, since phones capitalise them. Staff need no permission rows."""

    def authenticate(
        self, request: Any, username: str | None = None, password: str | None = None, **extra: Any
    ) -> Any:
        user = User.named(username).first()
        return super().authenticate(request, user.username if user else username, password, **extra)

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        return self.has_module_perms(user_obj, perm.partition(".")[0])

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return user_obj.is_active and user_obj.is_staff and app_label in STAFF_APPS


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The lock-out counts "Ana" and "ana" as one name."""
    name = (credentials or {}).get("username") or request.POST.get("username", "")
    return name.casefold()[:150]
