"""The code flow with state, nonce and PKCE. Authlib is imported at the first such sign-in."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.core.errors import AppError

logger = logging.getLogger(__name__)
GOOGLE, MICROSOFT = "accounts.google.com", "login.microsoftonline.com"
TIMEOUT = 10  # seconds


def oidc_is_on() -> bool:
    return bool(settings.OIDC_ISSUER)


def issuer_host() -> str:
    return urlsplit(settings.OIDC_ISSUER).hostname or ""


def callback_url() -> str:
    return settings.BASE_URL + reverse("accounts:oidc_callback")


def discover() -> Any:
    """A client with the provider's current endpoints. Raises OSError or ValueError."""
    from authlib.integrations.django_client import OAuth

    client = OAuth().register(
        "school",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{settings.OIDC_ISSUER}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT,
        },
    )
    if str(client.load_server_metadata().get("issuer")).rstrip("/") != settings.OIDC_ISSUER:
        raise ValueError("The provider names another issuer.")
    return client


def redirect_to_provider(request: HttpRequest) -> HttpResponse:
    hints = {}
    if issuer_host() in (GOOGLE, MICROSOFT):  # on a shared computer, ask who is there
        hints["prompt"] = "select_account"
    if issuer_host() == GOOGLE:
        hints["hd"] = settings.OIDC_DOMAIN
    with _refusals():
        return discover().authorize_redirect(request, callback_url(), **hints)


def verified_claims(request: HttpRequest) -> dict[str, Any]:
    """The ID token's claims, once its signature, issuer, audience, nonce and expiry are checked."""
    with _refusals():
        client = discover()
        issuer = client.server_metadata["issuer"]
        expected = {
            "iss": {"essential": True, "values": [issuer, issuer.removeprefix("https://")]},
            "aud": {"essential": True, "value": settings.OIDC_CLIENT_ID},
            "sub": {"essential": True},
        }
        token = client.authorize_access_token(request, claims_options=expected)
        if "id_token" not in token:
            raise ValueError("The provider sent no ID token.")
        return dict(token["userinfo"])


def refused() -> AppError:
    detail = _("The sign-in with your school account was cancelled or refused. Try again.")
    return AppError("oidc_refused", detail)


@contextmanager
def _refusals() -> Iterator[None]:
    from authlib.common.errors import AuthlibBaseError

    try:
        yield
    except AuthlibBaseError as error:
        logger.warning("A school sign-in was not completed (%s).", type(error).__name__)
        raise refused() from None
    except (OSError, ValueError) as error:
        logger.error("The OpenID provider failed (%s). Run: peldano doctor", type(error).__name__)
        detail = _("Your school's sign-in service could not be used. Try again in a moment.")
        raise AppError("oidc_unavailable", detail, status=502) from None
