"""Bad configuration, as Django system checks. `serve` and `worker` do not start on an error."""

import os
import re
from collections.abc import Iterator
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks

from apps.accounts.oidc import client as oidc
from apps.core.address import is_loopback
from apps.providers import keys
from apps.providers.registry import canonical, providers

TAG = "peldano"
REDIS_SCHEMES = ("redis://", "rediss://")
# The variable, its setting, and its minimum and maximum.
RANGES = [
    ("PELDANO_CONFIDENCE_THRESHOLD", "CONFIDENCE_THRESHOLD", 0, 1),
    ("PELDANO_MAX_CYCLES", "MAX_CYCLES", 1, 10_000),
    ("PELDANO_PROVIDER_TIMEOUT", "PROVIDER_TIMEOUT", 0.01, 3600),
    ("PELDANO_API_RATE", "API_REQUESTS_A_MINUTE", 1, 10**12),
    ("PELDANO_WORKER_THREADS", "WORKER_THREADS", 1, 256),
    ("AI_CACHE_TTL", "AI_CACHE_TTL", 0, 10**9),
]


@checks.register(TAG)
def configuration(**_: Any) -> list[checks.CheckMessage]:
    return [*setting_problems(), *key_problems()]


def setting_problems() -> list[checks.CheckMessage]:
    return [*_numbers(), *_orders(), *_redis(), *_local_model(), *_email(), *_oidc()]


def _numbers() -> Iterator[checks.CheckMessage]:
    for variable, name, least, most in RANGES:
        if not least <= (value := getattr(settings, name)) <= most:
            hint = f"Set it between {least} and {most:,}, or leave it out."
            yield checks.Error(f"{variable} cannot be {value}.", hint, id="peldano.E001")


def _orders() -> Iterator[checks.CheckMessage]:
    for name in ("PROVIDER_ORDER", "VISION_ORDER"):
        for provider in getattr(settings, name):
            if canonical(provider) not in providers():
                problem = f"PELDANO_{name} names “{provider}”, which is no provider."
                hint = f"Choose among {', '.join(sorted(providers()))}."
                yield checks.Warning(problem, hint, id="peldano.W001")


def _redis() -> Iterator[checks.CheckMessage]:
    if settings.REDIS_URL and not settings.REDIS_URL.startswith(REDIS_SCHEMES):
        hint = "Write it like redis://:PASSWORD@HOST:6379/0, or leave it out."
        yield checks.Error("REDIS_URL is not a Redis address.", hint, id="peldano.E002")


def _local_model() -> Iterator[checks.CheckMessage]:
    named = os.environ.get("PELDANO_LOCAL_MODEL", "").strip()
    if named.lower() not in ("", "tiny", "local/tiny") and not Path(named).expanduser().is_file():
        problem = f"PELDANO_LOCAL_MODEL names {named}, which is not a file."
        yield checks.Warning(problem, "Set it to tiny or to a GGUF file.", id="peldano.W002")


def _email() -> Iterator[checks.CheckMessage]:
    if settings.EMAIL_URL and "@" not in parseaddr(settings.DEFAULT_FROM_EMAIL)[1]:
        hint = "Write it like: Peldaño <learn@example.org>"
        yield checks.Error("DEFAULT_FROM_EMAIL is not an address.", hint, id="peldano.E004")


def _oidc() -> Iterator[checks.CheckMessage]:
    return (checks.Error(*problem, id="peldano.E005") for problem in _oidc_problems())


def _oidc_problems() -> Iterator[tuple[str, str]]:
    """Google and Microsoft would otherwise sign in anybody in the world."""
    needed = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "ORGANIZATION")
    missing = [f"PELDANO_OIDC_{name}" for name in needed if not getattr(settings, f"OIDC_{name}")]
    if len(missing) == len(needed):
        return
    if missing:
        yield f"Signing in with OpenID Connect also needs {', '.join(missing)}.", "Set it too."
        return
    issuer, host = urlsplit(settings.OIDC_ISSUER), oidc.issuer_host()
    if issuer.scheme != "https" and not (issuer.scheme == "http" and is_loopback(host)):
        yield "PELDANO_OIDC_ISSUER must start with https://.", "Copy it from the provider."
    if host == oidc.GOOGLE and not settings.OIDC_DOMAIN:
        yield "Any Google account could sign in.", "Set PELDANO_OIDC_DOMAIN to the school's domain."
    if host == oidc.MICROSOFT:
        tenant = re.fullmatch(r"/([0-9a-f-]{36})/v2\.0", issuer.path)
        if not tenant:
            hint = f"Set it to https://{oidc.MICROSOFT}/TENANT-ID/v2.0."
            yield "PELDANO_OIDC_ISSUER does not name your Microsoft tenant by its id.", hint
        elif settings.OIDC_DOMAIN not in ("", tenant[1]):
            hint = "Leave it out: the issuer already admits only your tenant."
            yield "With Microsoft, PELDANO_OIDC_DOMAIN can only be the tenant's id.", hint


def key_problems() -> Iterator[checks.CheckMessage]:
    if not all(map(keys.is_fernet_key, keys.fernet_keys())):
        source = "PELDANO_FERNET_KEY" if settings.FERNET_KEYS else settings.FERNET_KEY_FILE
        hint = "Put back the one from your backup. A key is 32 bytes in URL-safe base64."
        yield checks.Error(f"{source} does not hold a Fernet key.", hint, id="peldano.E003")
    for path in (settings.SECRET_KEY_FILE, settings.FERNET_KEY_FILE, settings.SECRETS_FILE):
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o077:
            problem = f"Other accounts on this machine may read {path}."
            yield checks.Warning(problem, f"Run: chmod 600 {path}", id="peldano.W003")
