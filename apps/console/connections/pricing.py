"""Giving a price to the model that was just connected."""

from decimal import Decimal

from apps.accounts.models import User
from apps.generations.models import Price
from apps.generations.prices import tariff_for
from apps.providers import editing
from apps.providers.capabilities import capabilities_of
from apps.providers.credentials import Source
from apps.providers.types import Route


def price_source(route: Route) -> str:
    return "server" if capabilities_of(route).reports_cost else tariff_for(route).source.value


def needs_price(route: Route) -> bool:
    return price_source(route) == "estimate"


def set_price(user: User, route: Route, input: Decimal, output: Decimal) -> None:
    """A price holds for the whole site, and a low one would lift every budget."""
    editing.check_allowed(user, Source.SITE)
    Price.objects.update_or_create(model=route.model, defaults={"input": input, "output": output})
