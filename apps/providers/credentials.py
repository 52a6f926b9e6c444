"""Where a provider's key, model and address come from, for one user."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.models import User
from apps.core.database import load
from apps.providers import keys
from apps.providers.errors import NoProvider
from apps.providers.local.files import file_in_force
from apps.providers.models import Connection
from apps.providers.registry import is_foreign
from apps.providers.types import Provider, Route


class Source(models.TextChoices):
    ENVIRONMENT = "environment", gettext_lazy("the server's environment")
    FILE = "file", gettext_lazy("the server's secrets.yaml")
    USER = "user", gettext_lazy("your own settings")
    ORGANIZATION = "organization", gettext_lazy("your organization")
    SITE = "site", gettext_lazy("this site's settings")
    DEFAULT = "default", gettext_lazy("the default")

    @property
    def is_operator(self) -> bool:
        return self in (Source.ENVIRONMENT, Source.FILE)


class Setting(NamedTuple):
    value: str = ""
    source: Source = Source.DEFAULT


# The rows that bear on one user, by whose they are and for which provider.
Stored = dict[tuple[Source, str], Connection]
_VISIBLE = """WHERE user_id = %s OR organization_id = %s
    OR (user_id IS NULL AND organization_id IS NULL)"""


@dataclass(frozen=True)
class InForce:
    provider: Provider
    key: Setting = field(repr=False)
    model: Setting
    address: Setting

    @property
    def route(self) -> Route | None:
        about, key, address = self.provider, self.key.value, self.address.value
        if not self.model.value or (about.needs_key and not key):
            return None
        if about.needs_address and not address:
            return None
        free = about.name == "local" or pays_for(about, self.key.source, Source.USER)
        return Route(about.name, self.model.value, key, address, metered=not free)


def pays_for(about: Provider, key: Source, who: Source) -> bool:
    """Whether calls are on `who`'s own key.

    A server that needs no key may accept any, so there a key proves nothing.
    """
    return key == who and about.needs_key


def stored_for(user: User | None) -> Stored:
    whose = [user.pk, user.organization_id] if user else [None, None]
    return {(_level(row), row.provider): row for row in load(Connection, _VISIBLE, *whose)}


def seen_by(scope: Source, stored: Stored) -> Stored:
    """An organization's members do not have its owner's personal settings."""
    return {at: row for at, row in stored.items() if scope == Source.USER or at[0] != Source.USER}


def _level(row: Connection) -> Source:
    if row.user_id:
        return Source.USER
    return Source.ORGANIZATION if row.organization_id else Source.SITE


def in_force(about: Provider, stored: Stored) -> InForce:
    if about.name == "local":
        return _local(about)
    key, address, model = _from_operator(about.name, "api_key", "base_url", "model")
    if not address:
        site = stored.get((Source.SITE, about.name))
        # The operator's key goes only where the operator said, never where a page says.
        if site and site.address and not (key and about.base_url):
            key, address = None, Setting(site.address, Source.SITE)
        else:
            address = Setting(about.base_url)
    address = Setting(address.value.rstrip("/"), address.source)
    key = key or _stored_key(about, stored, address.value)
    return InForce(about, key, _model(about, stored, key.source, model), address)


def usable_key(row: Connection | None, address: str) -> str:
    """A stored key counts only at the address for which it was stored."""
    return (
        keys.decrypt(row.encrypted_key)
        if row and row.encrypted_key and row.address == address
        else ""
    )


def _stored_key(about: Provider, stored: Stored, address: str) -> Setting:
    for level in (Source.USER, Source.ORGANIZATION):
        if key := usable_key(stored.get((level, about.name)), address):
            return Setting(key, level)
    return Setting()


def _model(about: Provider, stored: Stored, key: Source, operators: Setting | None) -> Setting:
    own = pays_for(about, key, Source.USER)
    candidates = [operators]
    for level in (Source.USER, Source.ORGANIZATION, Source.SITE):
        row = stored.get((level, about.name))
        if row and (level == Source.SITE or row.listing_id or own or pays_for(about, key, level)):
            candidates.append(Setting(row.model, level))
    for model, source in filter(None, candidates):
        if model and not is_foreign(about, about.full_name(model)):
            return Setting(about.full_name(model), source)
    return Setting(about.full_name(about.default_model))


def _local(about: Provider) -> InForce:
    """The address of the local model is its file."""
    named = from_operator(about.name, "model") or Setting()
    path = file_in_force(named.value)
    model = Setting(f"{about.prefix}{path.stem[:100]}" if path else "", named.source)
    return InForce(about, Setting(), model, Setting(str(path or ""), named.source))


def from_operator(provider: str, name: str) -> Setting | None:
    return next(_from_operator(provider, name))


def _from_operator(provider: str, *names: str) -> Iterator[Setting | None]:
    """Several at once, with one look at the file."""
    secrets = None
    for name in names:
        variable = f"PELDANO_{provider}_{name}".upper().replace("-", "_")
        if value := os.environ.get(variable, "").strip():
            yield Setting(value, Source.ENVIRONMENT)
            continue
        secrets = _current_secrets() if secrets is None else secrets
        found = secrets.get(f"ai.{provider}.{name}")
        yield Setting(found, Source.FILE) if found else None


def _current_secrets() -> dict[str, str]:
    try:
        status = settings.SECRETS_FILE.stat()
    except OSError:
        return {}
    return _secrets(settings.SECRETS_FILE, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _secrets(path: Path, *version: int) -> dict[str, str]:
    import yaml

    try:
        # BaseLoader reads every value as text: a key of digits stays what it is.
        return _dotted(yaml.load(path.read_text(encoding="utf-8-sig"), yaml.BaseLoader))
    except (OSError, ValueError, yaml.YAMLError):  # the parser's message would quote a key
        detail = _("The server's secrets.yaml cannot be read as YAML. Its operator must mend it.")
        raise NoProvider(detail) from None


def _dotted(node: Any, path: str = "") -> dict[str, str]:
    if isinstance(node, dict):
        branches = (_dotted(value, f"{path}.{name}") for name, value in node.items())
        return {name: value for branch in branches for name, value in branch.items()}
    is_set = isinstance(node, str) and node not in ("null", "~")
    return {path[1:].lower(): node.strip()} if is_set else {}
