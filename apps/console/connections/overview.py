"""What a user may know about their providers. No key is part of it."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from apps.accounts.models import User
from apps.console.connections.pricing import price_source
from apps.generations.prices import has_price
from apps.providers import credentials, editing
from apps.providers.breaker import breaker_id
from apps.providers.capabilities import capabilities_of
from apps.providers.credentials import Setting, Source, Stored
from apps.providers.errors import NoProvider, ProviderError
from apps.providers.models import ListedModel
from apps.providers.registry import providers
from apps.providers.routes import choice_in, routes_from
from apps.providers.types import Provider, Route


@dataclass(frozen=True)
class ProviderStatus:
    """One provider: what is in force, and what is stored in the scope that is being looked at."""

    about: Provider
    connected: bool
    metered: bool
    key_source: Source | None
    model: Setting
    address: Setting  # whole for superusers; others see only the host that their key would go to
    address_is_fixed: bool
    stored_key: str  # "none", "in_force", "overridden" or "unusable"
    stored_model: str
    site_address: str
    site_model: str
    listed_models: list[str]
    price_source: str | None
    problem: str  # why its last call failed, if that needs a change of settings

    @property
    def model_name(self) -> str:
        return self.about.short_name(self.model.value)


@dataclass(frozen=True)
class Overview:
    providers: dict[str, ProviderStatus]
    choice: str  # stored in this scope
    choice_in_force: Setting
    in_use: list[ProviderStatus]  # the first answers; the others stand in for it
    problem: str
    has_personal: bool


def overview(user: User, scope: Source) -> Overview:
    editing.check_allowed(user, scope)
    everything = credentials.stored_for(user)
    stored = credentials.seen_by(scope, everything)
    listed = [row for row in ListedModel.objects.all() if has_price(row.provider, row.model)]
    statuses = {
        name: _status(user, about, scope, stored, listed) for name, about in providers().items()
    }
    try:
        in_use, problem = [statuses[route.provider] for route in routes_from(stored)], ""
    except NoProvider as error:
        in_use, problem = [], error.detail
    choice = choice_in(stored)
    own_choice = choice.value if choice.source == scope else "auto"
    personal = (row for row in everything.values() if row.user_id)
    has_personal = any(row.chosen or row.encrypted_key or row.model for row in personal)
    return Overview(statuses, own_choice, choice, in_use, problem, has_personal)


def _status(
    user: User, about: Provider, scope: Source, stored: Stored, listed: list[ListedModel]
) -> ProviderStatus:
    found = credentials.in_force(about, stored)
    route, row = found.route, stored.get((scope, about.name))
    site = stored.get((Source.SITE, about.name)) if user.is_superuser else None
    if not (row and row.encrypted_key):
        stored_key = "none"
    elif found.key.source == scope:
        stored_key = "in_force"
    else:
        stored_key = (
            "overridden" if credentials.usable_key(row, found.address.value) else "unusable"
        )
    address = found.address
    if not user.is_superuser:
        address = address._replace(value=urlsplit(address.value).hostname or "")
    return ProviderStatus(
        about=about,
        connected=bool(route),
        metered=bool(route and route.metered),
        key_source=found.key.source if found.key.value else None,
        model=found.model,
        address=address,
        address_is_fixed=editing.address_is_fixed(about),
        stored_key=stored_key,
        stored_model=about.short_name(row.model) if row else "",
        site_address=site.address if site else "",
        site_model=about.short_name(site.model) if site else "",
        listed_models=[about.short_name(m.model) for m in listed if m.provider == about.name],
        price_source=price_source(route) if route else None,
        problem=_problem(route) if route else "",
    )


def _problem(route: Route) -> str:
    fault = capabilities_of(route).faults.get(breaker_id(route))
    return ProviderError(fault, route.provider).detail if fault else ""
