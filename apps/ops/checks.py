"""Bad configuration, as Django system checks. `serve` and `worker` do not start on an error."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks

from apps.providers import keys
from apps.providers.registry import canonical, providers

TAG = "peldano"
REDIS_SCHEMES = ("redis://", "rediss://")
# The variable, its setting, and the least and the most that it may be.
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
    return [*_numbers(), *_orders(), *_redis(), *_local_model()]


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


def key_problems() -> Iterator[checks.CheckMessage]:
    if not all(map(keys.is_fernet_key, keys.fernet_keys())):
        source = "PELDANO_FERNET_KEY" if settings.FERNET_KEYS else settings.FERNET_KEY_FILE
        hint = "Put back the one from your backup. A key is 32 bytes in URL-safe base64."
        yield checks.Error(f"{source} does not hold a Fernet key.", hint, id="peldano.E003")
    for path in (settings.SECRET_KEY_FILE, settings.FERNET_KEY_FILE, settings.SECRETS_FILE):
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o077:
            problem = f"Other accounts on this machine may read {path}."
            yield checks.Warning(problem, f"Run: chmod 600 {path}", id="peldano.W003")
