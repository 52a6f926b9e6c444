"""Saving a provider's settings, and testing them with a real call."""

from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError
from apps.generations import gateway
from apps.generations.actions import acting
from apps.generations.call import Call
from apps.generations.prices import has_price
from apps.providers import breaker, credentials, editing
from apps.providers.credentials import Source
from apps.providers.errors import NoProvider, ProviderError
from apps.providers.routes import route_to, routes_from
from apps.providers.types import Message, Provider, Route
from apps.quotas.models import Meter

GREETING = Call("connection_test", "", [Message("user", "Say OK.")], max_tokens=16)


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


def check(user: User, about: Provider, scope: Source) -> Route:
    """Call the provider as this scope reaches it. Raises ProviderError if it does not answer."""
    editing.check_allowed(user, scope)
    route = route_to(about, _stored(user, scope))
    _greet(user, route)
    return route


def connect(
    user: User, about: Provider, scope: Source, key: str, address: str = "", model: str = ""
) -> None:
    """Make this the provider in use, but only if it answers.

    It is tested before it is stored, so that a slip never replaces settings that work.
    """

    def store() -> None:
        if address:
            editing.set_address(user, about, address, model)
        save(user, about, scope, key, model if model and not address else None)

    with transaction.atomic():
        store()
        route = route_to(about, _stored(user, scope))
        transaction.set_rollback(True)
    if key and route.api_key != editing.clean_key(about, key):
        detail = _("The server's environment or secrets.yaml already sets this provider's key.")
        raise AppError("set_by_operator", detail, status=409)
    try:
        _greet(user, route)
    except ProviderError as error:
        raise AppError(error.code, error.detail) from None
    with transaction.atomic():
        store()
        if _first_provider(user, scope) != about.name:
            editing.choose(user, about.name, scope)


def _greet(user: User, route: Route) -> None:
    if user.is_superuser or not route.metered:
        # Whoever has just mended their own key or server should not wait out its earlier failures.
        breaker.reset(breaker.breaker_id(route))
    with acting(user, Meter.GENERATIONS, [route]) as action:
        gateway.complete(action, GREETING)


def _stored(user: User, scope: Source) -> credentials.Stored:
    return credentials.seen_by(scope, credentials.stored_for(user))


def _first_provider(user: User, scope: Source) -> str | None:
    with suppress(NoProvider):
        return routes_from(_stored(user, scope))[0].provider
    return None
