"""Changing keys, models, addresses and the chosen provider."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError, Conflict, Forbidden
from apps.providers import keys
from apps.providers.credentials import (
    Source,
    from_operator,
    in_force,
    pays_for,
    seen_by,
    stored_for,
)
from apps.providers.models import Connection, ListedModel
from apps.providers.registry import canonical, is_foreign, provider_named, providers
from apps.providers.types import Provider

HasPrice = Callable[[str, str], bool]  # provider, model; prices are kept a layer above


def may_set(user: User, scope: Source) -> bool:
    if scope == Source.ORGANIZATION:
        return bool(user.organization_id) and (user.is_owner or user.is_superuser)
    return scope == Source.USER or user.is_superuser


def store_key(user: User, about: Provider, key: str, scope: Source) -> None:
    whose = _whose(user, scope)
    _refuse_local(about)
    address = in_force(about, stored_for(user)).address.value
    if about.needs_address and not address:
        raise AppError("no_address", _("This server has no address yet. A superuser sets it."))
    _save(whose, about, encrypted_key=keys.encrypt(clean_key(about, key)), address=address)


def remove_key(user: User, about: Provider, scope: Source) -> None:
    rows = Connection.objects.filter(provider=about.name, **_whose(user, scope))
    rows.update(encrypted_key="", address="")


def set_model(user: User, about: Provider, model: str, scope: Source, has_price: HasPrice) -> None:
    """An empty name goes back to the model of the next level: organization, site, default."""
    whose = _whose(user, scope)
    _refuse_local(about)
    model = clean_model(about, model)
    listing = ListedModel.objects.filter(provider=about.name, model=model).first()
    if listing and not has_price(about.name, model):
        listing = None
    key = in_force(about, seen_by(scope, stored_for(user))).key
    if model and not listing and not pays_for(about, key.source, scope):
        detail = _(
            "On a key that is not your own, you can choose only a model that staff have listed "
            "and that has a price."
        )
        raise Forbidden("model_not_listed", detail)
    _save(whose, about, model=model, listing=listing)


@transaction.atomic
def choose(user: User, provider: str, scope: Source) -> None:
    """Choose a provider, or "auto"."""
    whose = _whose(user, scope)
    Connection.objects.filter(**whose).update(chosen=False)
    if canonical(provider) == "auto":
        return
    about = provider_named(provider)
    if not in_force(about, seen_by(scope, stored_for(user))).route:
        detail = _("Connect “%(provider)s” before you choose it.")
        raise AppError("not_connected", detail % {"provider": about.title})
    _save(whose, about, chosen=True)


def set_address(user: User, about: Provider, address: str, model: str = "") -> None:
    """Set a provider's address for the whole site, and the model that everybody gets there."""
    whose = _whose(user, Source.SITE)
    _refuse_local(about)
    address, model = clean_address(about, address), clean_model(about, model)
    if address and address_is_fixed(about):
        detail = _(
            "The server's environment or secrets.yaml sets this provider's address or key. "
            "Change the address there."
        )
        raise Conflict("set_by_operator", detail)
    if address and not (model or about.default_model or from_operator(about.name, "model")):
        raise AppError("invalid_model", _("Name the model that this server should use."))
    _save(whose, about, address=address, model=model)


def address_is_fixed(about: Provider) -> bool:
    has_key = about.base_url and from_operator(about.name, "api_key")
    return bool(has_key or from_operator(about.name, "base_url"))


def clean_key(about: Provider, key: str) -> str:
    key = key.strip().strip("\"'").removeprefix("Bearer ")
    if not re.fullmatch(r"[!-~]{1,1000}", key):
        detail = _("That is not a key: a key has no spaces or accents. Copy it again.")
        raise AppError("invalid_key", detail)
    for other in providers().values():
        if other != about and about.needs_key and key.startswith(other.key_prefixes):
            detail = _("That key is from %(provider)s. Enter it there.")
            raise AppError("invalid_key", detail % {"provider": other.title})
    return key


def clean_model(about: Provider, model: str) -> str:
    model = about.full_name(model.strip())
    if model and (not re.fullmatch(r"\w[\w.:/@+-]{0,119}", model, re.ASCII) or ".." in model):
        detail = _("That is not a model's name. Copy it from the provider's list of models.")
        raise AppError("invalid_model", detail)
    if is_foreign(about, model):
        raise AppError("invalid_model", _("That model belongs to another provider."))
    return model


def clean_address(about: Provider, address: str) -> str:
    address = address.strip().rstrip("/").removesuffix("/chat/completions")
    if address and not _is_address(address):
        detail = _("An address looks like http://localhost:11434/v1, with no password in it.")
        raise AppError("invalid_address", detail)
    if address and about.name in ("openai", "compatible") and not urlsplit(address).path:
        return f"{address}/v1"
    return address


def _is_address(address: str) -> bool:
    # Django's URLValidator would refuse a bare host name, such as a container's.
    if not re.fullmatch(r"https?://[\w.:\[\]-]{1,200}(/[\w./~%-]{0,250})?", address, re.ASCII):
        return False
    try:
        parts = urlsplit(address)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def check_allowed(user: User, scope: Source) -> None:
    if not may_set(user, scope):
        detail = (
            _("Only a superuser may set this for the whole site.")
            if scope == Source.SITE
            else _("Only an owner of the organization may set this for everybody in it.")
        )
        raise Forbidden("permission_denied", detail)


def _whose(user: User, scope: Source) -> dict[str, Any]:
    check_allowed(user, scope)
    return {
        "user_id": user.pk if scope == Source.USER else None,
        "organization_id": user.organization_id if scope == Source.ORGANIZATION else None,
    }


def _refuse_local(about: Provider) -> None:
    if about.name == "local":
        detail = _("The local model has no key or address. PELDANO_LOCAL_MODEL names its file.")
        raise AppError("nothing_to_set", detail)


def _save(whose: dict[str, Any], about: Provider, **values: Any) -> None:
    Connection.objects.update_or_create(provider=about.name, **whose, defaults=values)
