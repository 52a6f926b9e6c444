"""Saving a provider's settings, and testing them with a real call."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.accounts.models import User
from apps.core.errors import AppError
from apps.generations import gateway
from apps.generations.actions import acting
from apps.generations.call import Call, Unusable
from apps.generations.prices import has_price
from apps.providers import breaker, capabilities, credentials, editing, ollama
from apps.providers.credentials import Source
from apps.providers.errors import Failure, NoProvider, ProviderError
from apps.providers.routes import route_to, routes_from
from apps.providers.types import Message, Provider, Route
from apps.quotas.models import Meter

GREETING = Call("connection_test", "", [Message("user", "Say OK.")], max_tokens=16)
STRUCTURED = Call("connection_test", "", [Message("user", 'Answer {"ok": true}.')], max_tokens=64)


class Confirmation(BaseModel):
    ok: bool | None = None  # optional, as fields of a verdict are: some servers refuse that


def widest_scope(user: User) -> Source:
    return Source.ORGANIZATION if editing.may_set(user, Source.ORGANIZATION) else Source.USER


@transaction.atomic
def save(user: User, about: Provider, scope: Source, key: str, model: str | None) -> None:
    """With no key, or None for the model, the stored one stays."""
    editing.check_allowed(user, scope)
    if key:
        editing.store_key(user, about, key, scope)
    if model is not None:
        editing.set_model(user, about, model, scope, has_price)


def save_tested(user: User, about: Provider, scope: Source, key: str, model: str | None) -> Route:
    """Like `save`, but only if the provider answers with the new settings."""
    store = partial(save, user, about, scope, key, model)
    route = _try_before_storing(user, about, scope, key, store)
    store()
    return route


def check(user: User, about: Provider, scope: Source) -> Route:
    """Call the provider as this scope reaches it. Raises ProviderError if it does not answer."""
    route = route_in(user, about, scope)
    try_route(user, route)
    return route


def route_in(user: User, about: Provider, scope: Source) -> Route:
    editing.check_allowed(user, scope)
    return route_to(about, _stored(user, scope))


def connect(
    user: User, about: Provider, scope: Source, key: str, address: str = "", model: str = ""
) -> Route:
    """Make this the provider in use, but only if it answers."""

    def store() -> None:
        if address:
            editing.set_address(user, about, address, model)
        save(user, about, scope, key, model if model and not address else None)

    route = _try_before_storing(user, about, scope, key, store)
    with transaction.atomic():
        store()
        if _first_provider(user, scope) != about.name:
            editing.choose(user, about.name, scope)
    return route


def installed_models(user: User, about: Provider, address: str, key: str = "") -> list[str] | None:
    """The models of the Ollama at this address, or None if there is none."""
    editing.check_allowed(user, Source.SITE)
    address = editing.clean_address(about, address)
    key = key and editing.clean_key(about, key)
    return ollama.installed_models(address, key) if address else None


def try_route(user: User, route: Route) -> None:
    """Ask for a greeting and for a structured answer: a lesson needs both."""
    if user.is_superuser or not route.metered:
        # Whoever has just mended their own key or server should not wait out its earlier failures.
        breaker.reset(breaker.breaker_id(route))
        capabilities.forget(route)
    with acting(user, Meter.GENERATIONS, [route]) as action:
        gateway.complete(action, GREETING)
        try:
            gateway.ask(action, STRUCTURED, Confirmation, cached=False)
        except (Unusable, ProviderError) as error:
            if error.code in (Unusable.CODE, Failure.BAD_REQUEST):
                raise ProviderError(Failure.NO_STRUCTURE, route.provider) from None
            raise


def _try_before_storing(
    user: User, about: Provider, scope: Source, key: str, store: Callable[[], None]
) -> Route:
    """Test the route that `store` would lead to, so that a slip never replaces one that works."""
    with transaction.atomic():
        store()
        route = route_in(user, about, scope)
        transaction.set_rollback(True)
    if key and route.api_key != editing.clean_key(about, key):
        detail = _("The server's environment or secrets.yaml already sets this provider's key.")
        raise AppError("set_by_operator", detail, status=409)
    try:
        try_route(user, route)
    except ProviderError as error:
        raise AppError(error.code, error.detail) from None
    return route


def _stored(user: User, scope: Source) -> credentials.Stored:
    return credentials.seen_by(scope, credentials.stored_for(user))


def _first_provider(user: User, scope: Source) -> str | None:
    with suppress(NoProvider):
        return routes_from(_stored(user, scope))[0].provider
    return None
