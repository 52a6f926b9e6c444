"""Django's email settings, from EMAIL_URL."""

from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

IMPLICIT_TLS_PORT = 465


def email_settings(url: str) -> dict[str, Any]:
    try:
        found = environ.Env.email_url_config(url)
        is_usable = found["EMAIL_HOST"] or not url.startswith("smtp")
    except (ValueError, ImproperlyConfigured):
        is_usable = False
    if not is_usable:
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587, "
            "with any special character in the user or the password percent-encoded."
        )
    if found["EMAIL_PORT"] == IMPLICIT_TLS_PORT:  # whatever the scheme says
        found |= {"EMAIL_USE_SSL": True, "EMAIL_USE_TLS": False}
    if not found["EMAIL_PORT"]:
        plain_or_starttls = 587 if found.get("EMAIL_USE_TLS") else 25
        found["EMAIL_PORT"] = IMPLICIT_TLS_PORT if found.get("EMAIL_USE_SSL") else plain_or_starttls
    return {name: value for name, value in found.items() if name.startswith("EMAIL_") and value}
