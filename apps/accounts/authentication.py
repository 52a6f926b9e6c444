from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, throttling

from apps.accounts import preferences
from apps.accounts.backend import deactivated
from apps.accounts.models import Token, User
from apps.accounts.tokens import find_token
from apps.core.limits import check_rate


class BearerToken(authentication.BaseAuthentication):
    def authenticate(self, request: Any) -> tuple[User, Token] | None:
        scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = find_token(secret.strip())
        if token is None:
            raise exceptions.AuthenticationFailed(_("This token is unknown or was revoked."))
        preferences.activate(token.owner)
        if not token.owner.is_active:
            raise exceptions.AuthenticationFailed(deactivated().detail)
        return token.owner, token

    def authenticate_header(self, request: Any) -> str:
        return "Bearer"


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class RequestRate(throttling.BaseThrottle):
    """Counts by token, else by user, else by address."""

    def allow_request(self, request: Any, view: Any) -> bool:
        caller = request.auth.digest if request.auth else request.user.pk
        check_rate(f"api:{caller or request.META['REMOTE_ADDR']}", settings.API_REQUESTS_A_MINUTE)
        return True
