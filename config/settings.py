"""Settings. DATABASE_URL and REDIS_URL choose between the embedded and the scaled set-up."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from apps.core.secrets import kept_secret
from config import theme
from config.mail import email_settings

django_stubs_ext.monkeypatch()

env = environ.Env()
ENV_FILE = Path(os.environ.get("PELDANO_ENV_FILE", ".env"))
if ENV_FILE.is_file():
    env.read_env(ENV_FILE, encoding="utf-8-sig")


def _setting(name: str, default: Any) -> Any:
    """The variable as the type of its default. An empty one counts as unset."""
    text = os.environ.get(name, "").strip()
    if not text:
        return default
    if isinstance(default, bool) and text.lower() not in (
        *env.BOOLEAN_TRUE_STRINGS,
        "false",
        "off",
        "no",
        "n",
        "0",
    ):
        raise ImproperlyConfigured(f"{name} must be true or false, not {text!r}.")
    if isinstance(default, list):
        return [part.strip().lower() for part in text.split(",") if part.strip()]
    try:
        return (
            json.loads(text) if isinstance(default, dict) else env.parse_value(text, type(default))
        )
    except json.JSONDecodeError:
        raise ImproperlyConfigured(f"{name} must be a JSON object.") from None
    except ValueError:
        raise ImproperlyConfigured(f"{name} must be a number, not {text!r}.") from None


# A wheel holds templates and static files inside this package; a checkout, beside it.
_HERE = Path(__file__).resolve().parent
ASSETS_DIR = _HERE if (_HERE / "templates").is_dir() else _HERE.parent

DATA_DIR = Path(_setting("PELDANO_DATA_DIR", platformdirs.user_data_dir("peldano", False)))
DATA_DIR = DATA_DIR.expanduser().resolve()
RUN_DIR = DATA_DIR / "run"
SECRET_KEY_FILE, FERNET_KEY_FILE = DATA_DIR / "secret.key", DATA_DIR / "fernet.key"
# The first key encrypts, and the others only decrypt. With none here, the file has them.
FERNET_KEYS = _setting("PELDANO_FERNET_KEY", "").replace(",", " ").split()
try:
    # With its keys and its files elsewhere, a site needs nothing from the folder.
    _needs_folder = not (FERNET_KEYS and _setting("PELDANO_STORAGE", ""))
    if _setting("PELDANO_SITE_MUST_EXIST", False) and _needs_folder and not any(DATA_DIR.glob("*")):
        raise ImproperlyConfigured(f"There is no site in {DATA_DIR}. Check PELDANO_DATA_DIR.")
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    RUN_DIR.mkdir(exist_ok=True)
    SECRET_KEY = _setting("PELDANO_SECRET_KEY", "") or kept_secret(SECRET_KEY_FILE, size=48)
    if not FERNET_KEYS:
        kept_secret(FERNET_KEY_FILE)
except OSError as error:
    raise ImproperlyConfigured(
        f"The data folder {DATA_DIR} cannot be used: {error.strerror}. "
        "Set PELDANO_DATA_DIR to a folder that this account may write to."
    ) from None

DEBUG = _setting("PELDANO_DEBUG", False)
SECRETS_FILE = Path("~/.config/peldano/secrets.yaml").expanduser()

# Tutoring and metering

PROVIDER_ORDER = _setting(
    "PELDANO_PROVIDER_ORDER", ["openai", "anthropic", "gemini", "compatible", "local"]
)
VISION_ORDER = _setting("PELDANO_VISION_ORDER", ["openai", "claude", "local"])
VISION_ORDER_IS_SET = bool(_setting("PELDANO_VISION_ORDER", []))
SPEECH_MODEL = _setting("PELDANO_SPEECH_MODEL", "small")
CONFIDENCE_THRESHOLD = _setting("PELDANO_CONFIDENCE_THRESHOLD", 0.6)
MAX_CYCLES = _setting("PELDANO_MAX_CYCLES", 5)
HELP_TEXT = _setting("PELDANO_HELP_TEXT", "")
ASYNC_EVALUATION = _setting("PELDANO_ASYNC_EVALUATION", True)
QUOTAS = _setting("PELDANO_QUOTAS", True)
AI_CACHE_TTL = _setting("AI_CACHE_TTL", 3600)
# Seconds that a provider may stay silent, before its first token or between two.
PROVIDER_TIMEOUT = _setting("PELDANO_PROVIDER_TIMEOUT", 30.0)
API_REQUESTS_A_MINUTE = _setting("PELDANO_API_RATE", 600)
METRICS_TOKEN = _setting("PELDANO_METRICS_TOKEN", "")
WORKER_THREADS = _setting("PELDANO_WORKER_THREADS", 4)

# The address

PUBLIC_URL = _setting("PELDANO_BASE_URL", "").rstrip("/").lower()
# As browsers write an origin, which is compared letter by letter.
PUBLIC_URL = PUBLIC_URL.removesuffix(":443" if PUBLIC_URL.startswith("https") else ":80")
# `serve` notes its address, so that other commands print links that lead to it.
ADDRESS_FILE = RUN_DIR / "address"
BASE_URL = PUBLIC_URL or (
    ADDRESS_FILE.read_text(encoding="utf-8") if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"
)
_address = urlsplit(BASE_URL)
if _address.scheme not in ("http", "https") or not _address.hostname or _address.path:
    raise ImproperlyConfigured(
        f"PELDANO_BASE_URL must look like https://learn.example.org, not {BASE_URL!r}."
    )
ALLOWED_HOSTS = [
    f"[{_address.hostname}]" if ":" in _address.hostname else _address.hostname,
    "localhost",
    "127.0.0.1",
    "[::1]",
]
CSRF_TRUSTED_ORIGINS = [BASE_URL]
# Whose X-Forwarded-For is believed.
TRUSTED_PROXIES = _setting("PELDANO_TRUSTED_PROXIES", ["127.0.0.1", "::1"])
HTTPS = _address.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# These two would bind every other site under the operator's domain, so they are theirs to set.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_ENGINE = "apps.accounts.session_store"
SESSION_COOKIE_NAME = "peldano_session"
SESSION_COOKIE_AGE = 30 * 24 * 3600
CSRF_FAILURE_VIEW = "apps.core.views.csrf_failure"

# Email and the school's sign-in

EMAIL_URL = _setting("EMAIL_URL", "")
DEFAULT_FROM_EMAIL = _setting("DEFAULT_FROM_EMAIL", f"Peldaño <peldano@{_address.hostname}>")
EMAIL_TIMEOUT = 20
if EMAIL_URL:
    vars().update(email_settings(EMAIL_URL))

OIDC_ISSUER = _setting("PELDANO_OIDC_ISSUER", "").rstrip("/")
OIDC_CLIENT_ID = _setting("PELDANO_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = _setting("PELDANO_OIDC_CLIENT_SECRET", "")
OIDC_ORGANIZATION = _setting("PELDANO_OIDC_ORGANIZATION", "")
OIDC_DOMAIN = _setting("PELDANO_OIDC_DOMAIN", "").lower()

# Database, cache, queue and files

DATABASE_URL = _setting("DATABASE_URL", "")
REDIS_URL = _setting("REDIS_URL", "")
_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "peldano.sqlite3",
}
if DATABASE_URL:
    try:
        _database = env.db_url_config(DATABASE_URL) if "://" in DATABASE_URL else {}
    except ValueError:
        _database = {}
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    _database["CONN_MAX_AGE"] = None
    _database["OPTIONS"] = {
        # A deferred transaction that turns into a write fails at once when another is writing.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # The server checkpoints in the background, so that a turn rarely waits for the disk.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA wal_autocheckpoint=20000"
        ),
    }
    DATABASE_THREADS = 1  # SQLite has one writer; more threads would only queue for its lock
elif _database.get("ENGINE") == "django.db.backends.postgresql":
    _database["ENGINE"] = "apps.core.postgresql"
    _database["OPTIONS"] = {
        "connect_timeout": 3,
        **_database.get("OPTIONS", {}),
        # Short waits, which the backend repeats for as long as the server answers.
        "pool": {"min_size": 1, "max_size": 12, "timeout": 2, "reconnect_timeout": 1},
    }
    DATABASE_THREADS = 4
else:
    raise ImproperlyConfigured(
        "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, "
        "with any special character in the password percent-encoded."
    )
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {
    name: {
        "BACKEND": "apps.core.cache.RedisOrLocal" if REDIS_URL else "apps.core.cache.Local",
        "LOCATION": name,
        "KEY_FUNCTION": "apps.core.cache.plain_key",
        "OPTIONS": {"MAX_ENTRIES": entries},
    }
    for name, entries in [("default", 50_000), ("generations", 2_000)]
}

MEDIA_ROOT = DATA_DIR / "files"
_storage = _setting("PELDANO_STORAGE", {})
if not isinstance(_storage, dict):
    raise ImproperlyConfigured("PELDANO_STORAGE must be a JSON object.")
if _storage.get("BACKEND") in (None, "django.core.files.storage.FileSystemStorage"):
    _storage["BACKEND"] = "apps.core.storage.DiskStorage"
STORAGES = {
    "default": _storage,
    "staticfiles": {"BACKEND": "apps.core.static_files.VersionedStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS_DIR / "static"]

# The site

INSTALLED_APPS = [
    "apps.ops",
    "apps.console",
    "apps.classes",
    "apps.study",
    "apps.standalone",
    "apps.transcripts",
    "apps.sessions",
    "apps.materials",
    "apps.speech",
    "apps.grading",
    "apps.projects",
    "apps.invitations",
    "apps.vision",
    "apps.generations",
    "apps.jobs",
    "apps.providers",
    "apps.quotas",
    "apps.prompts",
    "apps.accounts",
    "apps.core",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "apps.ops.health.probes",
    "apps.ops.compression.CompressWithoutSecrets",
    "django.middleware.security.SecurityMiddleware",
    "apps.core.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "apps.accounts.middleware.SignedIn",
    "django.middleware.csrf.CsrfViewMiddleware",
    "apps.accounts.preferences.middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "apps.core.middleware.ErrorPages",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "apps.core.templatetags.ui",
            ],
        },
    }
]
FORM_RENDERER = "apps.core.forms.Renderer"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español"), ("de", "Deutsch")]
TIME_ZONE = "UTC"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "apps.accounts.backend.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:login"
LOGIN_REDIRECT_URL = "/"

# A class shares one address, so the lock is on the name and the address together.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AXES_ENABLE_ADMIN = False  # the list of users has an action that lifts a lock-out
AXES_USERNAME_CALLABLE = "apps.accounts.backend.attempted_name"
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "apps.accounts.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["apps.accounts.authentication.RequestRate"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "apps.core.api.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "apps.core.schema.Schema",
    "EXCEPTION_HANDLER": "apps.core.api.error_response",
    "URL_FORMAT_OVERRIDE": None,
    "COERCE_DECIMAL_TO_STRING": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Peldaño",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Several resources have a `status` or a `type`; inline choices cannot clash by name.
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
UNFOLD = theme.UNFOLD

LOG_LEVEL = _setting("PELDANO_LOG_LEVEL", "info").upper()
if LOG_LEVEL not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("PELDANO_LOG_LEVEL must be info, warning or error.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": f"apps.core.logs.{'Formatter' if DEBUG else 'Discreet'}"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "ERROR" if LOG_LEVEL == "ERROR" else "WARNING"},
    "loggers": {
        "apps": {"level": LOG_LEVEL},
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},  # a line for each connection that a restart cut
    },
}
