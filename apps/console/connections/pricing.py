"""Giving a price to the model that was just connected."""

from decimal import Decimal

from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import Forbidden
from apps.generations.models import Price
from apps.generations.prices import tariff_for
from apps.providers.capabilities import capabilities_of
from apps.providers.types import Route


def price_source(route: Route) -> str:
    return "server" if capabilities_of(route).reports_cost else tariff_for(route).source.value


def needs_price(route: Route) -> bool:
    return price_source(route) == "estimate"


def may_set_price(user: User) -> bool:
    """A price holds for the whole site, and a low one would lift every budget."""
    return user.is_staff or user.is_superuser


def require_staff(user: User) -> None:
    if not may_set_price(user):
        raise Forbidden("permission_denied", _("Only the staff may set a price."))


def set_price(user: User, route: Route, input: Decimal, output: Decimal) -> None:
    require_staff(user)
    Price.objects.update_or_create(model=route.model, defaults={"input": input, "output": output})
