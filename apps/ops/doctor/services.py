"""The mail server and the school's sign-in, where they are set."""

from collections.abc import Iterator

from django.conf import settings
from django.core.mail import get_connection

from apps.accounts.joining import organization_named
from apps.accounts.mail.sending import mail_is_on
from apps.accounts.oidc import client
from apps.ops.doctor.finding import Finding, failed, ok, warning


def examine_email() -> Iterator[Finding]:
    """It connects and signs in, and sends nothing."""
    if not mail_is_on():
        return
    where = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with get_connection():
            pass
    except (OSError, ValueError) as error:
        yield failed(f"{where} cannot be used ({type(error).__name__}).", "Correct EMAIL_URL.")
    else:
        yield ok(f"{where} answers. Email comes from {settings.DEFAULT_FROM_EMAIL}.")


def examine_sign_in(has_tables: bool) -> Iterator[Finding]:
    if not client.oidc_is_on():
        return
    try:
        client.discover()
    except (OSError, ValueError) as error:
        seen = f"{settings.OIDC_ISSUER} does not answer as that issuer ({type(error).__name__})."
        yield failed(seen, "Set PELDANO_OIDC_ISSUER to the issuer in its discovery document.")
    else:
        yield ok(f"{settings.OIDC_ISSUER} answers. It must redirect to {client.callback_url()}")
    if has_tables and not organization_named(name := settings.OIDC_ORGANIZATION):
        seen = f"There is no organization “{name}”, so the first sign-in creates it, with no owner."
        yield warning(seen, "Check PELDANO_OIDC_ORGANIZATION against the staff admin.")
