"""Which models a user's call may go to, and in what order."""

from django.conf import settings
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.providers.credentials import Setting, Source, Stored, in_force, stored_for
from apps.providers.errors import NoProvider
from apps.providers.models import Connection
from apps.providers.registry import BUILT_IN, canonical, provider_named, providers
from apps.providers.types import Provider, Route


def routes_for(user: User, provider: str = "auto") -> list[Route]:
    """The routes to try, best first. Never empty; one query."""
    named = None if canonical(provider) in ("auto", "") else provider_named(provider)
    return routes_from(stored_for(user), named)


def routes_from(stored: Stored, named: Provider | None = None) -> list[Route]:
    choice = choice_in(stored)
    if choice.value == "local" and named and named.name != "local":
        raise NoProvider(
            _("You chose the local model, so nothing is sent elsewhere. Change that in settings.")
        )
    if not named and (choice.source == Source.USER or choice.value == "local"):
        named = providers()[choice.value]
    if named:
        return [route_to(named, stored)]
    found = (in_force(about, stored).route for about in _in_order(first=choice.value))
    routes = list(filter(None, found))
    if not routes:
        raise NoProvider
    return routes[:1] + [route for route in routes[1:] if not route.is_tiny]


def chose_local(user: User) -> bool:
    return choice_in(stored_for(user)).value == "local"


def choice_in(stored: Stored) -> Setting:
    """The provider that the user chose, or else their organization."""
    for level in (Source.USER, Source.ORGANIZATION):
        for (whose, name), row in stored.items():
            if whose == level and row.chosen and name in providers():
                return Setting(name, level)
    return Setting()


def configured_providers() -> list[str]:
    """The providers that anybody on this site can reach: the ones worth warming up."""
    site = stored_for(None)
    with_keys = set(Connection.objects.exclude(encrypted_key="").values_list("provider", flat=True))
    return [n for n, about in providers().items() if n in with_keys or in_force(about, site).route]


def route_to(about: Provider, stored: Stored) -> Route:
    if route := in_force(about, stored).route:
        return route
    detail = _(
        "“%(provider)s” is not connected. Connect it or choose another in the model settings."
    )
    raise NoProvider(detail % {"provider": about.title})


def _in_order(first: str) -> list[Provider]:
    """An installed plugin takes part even if the order does not name it."""
    known, shipped = providers(), {plugin.about.name for plugin in BUILT_IN}
    order = [canonical(name) for name in settings.PROVIDER_ORDER]
    added = [name for name in known if name not in shipped and name not in order]
    before = order.index("local") if order[-1:] == ["local"] else len(order)
    names = [first, *order[:before], *added, *order[before:]]
    return [known[name] for name in dict.fromkeys(names) if name in known]
