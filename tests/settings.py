"""The product's settings in a scratch data folder, blind to the developer's keys and servers."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

_UNPREFIXED = ("DATABASE_URL", "REDIS_URL", "AI_CACHE_TTL", "EMAIL_URL", "DEFAULT_FROM_EMAIL")
for name in list(os.environ):
    if name.startswith("PELDANO_") or name in _UNPREFIXED:
        del os.environ[name]
_scratch = tempfile.mkdtemp(prefix="peldano-test-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ.update(
    PELDANO_DATA_DIR=_scratch,
    PELDANO_ENV_FILE=os.devnull,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
)
os.environ.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)  # only the `chromium` fixture sets it

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:
    # A file, as in production: model calls do their database work in other threads.
    DATABASES["default"]["TEST"] = {"NAME": str(Path(_scratch, "test.sqlite3"))}
SECRETS_FILE = Path(_scratch, "secrets.yaml")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
