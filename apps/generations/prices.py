"""What a call costs, when the server does not say.

Its price is the first of: staff's; the list price; zero for the local model or a server that
needs no key; on a shared key, a cautious estimate. Only on a user's own key can it stay unknown.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any

from django.utils.translation import gettext as _

from apps.core.database import load
from apps.core.templatetags.ui import dollars
from apps.generations.models import DailyTotal, Price
from apps.providers.credentials import in_force, stored_for
from apps.providers.models import Connection, ListedModel
from apps.providers.registry import is_foreign, providers
from apps.providers.types import Route, Usage

# Above what nearly all models cost, so that a budget runs out too early rather than too late.
ESTIMATE = Price(input=Decimal(10), output=Decimal(50))
ESTIMATE_PER_AUDIO_MINUTE = Decimal("0.03")

_LISTED_AS = {"gemini": "google"}


class PriceSource(StrEnum):
    STAFF = "staff"
    LIST = "list"
    FREE = "free"
    ESTIMATE = "estimate"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Tariff:
    provider: str
    model: str
    override: Price | None = None
    address: str = ""
    is_keyless: bool = False
    metered: bool = False

    @cached_property
    def source(self) -> PriceSource:
        if self.override:
            return PriceSource.STAFF
        if self.provider == "local":
            return PriceSource.FREE
        if self._vendor:
            return PriceSource.LIST
        if self.is_keyless:
            return PriceSource.FREE
        return PriceSource.ESTIMATE if self.metered else PriceSource.UNKNOWN

    @property
    def is_estimate(self) -> bool:
        return self.source == PriceSource.ESTIMATE

    def cost(self, usage: Usage) -> Decimal | None:
        """In US dollars, or None if nobody knows the price."""
        match self.source:
            case PriceSource.STAFF | PriceSource.ESTIMATE:
                return at_price(usage, self.override or ESTIMATE)
            case PriceSource.LIST:
                return self._at_list_price(
                    input_tokens=usage.input + usage.cache_read + usage.cache_write,
                    cache_read_tokens=usage.cache_read,
                    cache_write_tokens=usage.cache_write,
                    output_tokens=usage.output + usage.reasoning,
                )
        return Decimal(0) if self.source == PriceSource.FREE else None

    def cost_of_audio(self, seconds: float) -> tuple[Decimal | None, bool]:
        """The cost, and whether it is the estimate. Staff's prices are only for tokens."""
        whole = math.ceil(seconds)
        if self.provider == "local":
            return Decimal(0), False
        if self._vendor:
            return self._at_list_price(audio_seconds=whole, input_audio_seconds=whole), False
        return (ESTIMATE_PER_AUDIO_MINUTE * whole / 60, True) if self.metered else (None, False)

    @property
    def _vendor(self) -> str | None:
        return _listing_vendor(self.provider, self.model, self.address)

    def _at_list_price(self, **amounts: int) -> Decimal:
        import genai_prices

        usage, name = genai_prices.Usage(**amounts), self.model.removeprefix("compatible/")
        return genai_prices.calc_price(usage, name, provider_id=self._vendor).total_price


def tariff_for(route: Route) -> Tariff:
    override = staff_price(route.provider, route.model)
    # A plugin may pay by other means than a key, so only a server that needs none is free.
    keyless = route.provider == "compatible" and not route.api_key
    return Tariff(route.provider, route.model, override, route.base_url, keyless, route.metered)


def tariff_of(provider: str, model: str, address: str = "") -> Tariff:
    """The price that is known for a model, on whichever key."""
    return Tariff(provider, model, staff_price(provider, model), address)


def has_price(provider: str, model: str) -> bool:
    return tariff_of(provider, model).source != PriceSource.UNKNOWN


def price_names(provider: str, model: str) -> list[str]:
    """The names under which staff may have saved this model's price, closest first."""
    about, model = providers().get(provider), model.lower()
    short = about.short_name(model) if about else model
    if about and is_foreign(about, short):  # "gpt-6-luna" is OpenAI's price, not a reseller's
        short = model
    return [model, _other_tag(model), short, _other_tag(short)]


def staff_price(provider: str, model: str) -> Price | None:
    names = price_names(provider, model)
    prices = load(Price, "WHERE lower(model) IN (%s, %s, %s, %s)", *names)
    return min(prices, key=lambda price: names.index(price.model.lower()), default=None)


def models_priced_by(price: Price) -> list[str]:
    """Of the models that are connected, listed or in the ledger, those that get this price."""
    site = stored_for(None)
    in_use = {(name, in_force(about, site).model.value) for name, about in providers().items()}
    for table in (Connection, ListedModel, DailyTotal):
        in_use |= set(table.objects.values_list("provider", "model").distinct().order_by())
    named = [pair for pair in in_use if price.model.lower() in price_names(*pair)]
    return sorted({model for provider, model in named if staff_price(provider, model) == price})


def needed_by_a_listing(price: Price) -> bool:
    """Whether users may choose a model that has no price but this one."""
    return any(
        staff_price(row.provider, row.model) == price
        and Tariff(row.provider, row.model).source == PriceSource.UNKNOWN
        for row in ListedModel.objects.all()
    )


def cost_in_words(cost: Decimal | None, is_estimate: bool) -> str:
    return _("%(cost)s (estimate)") % {"cost": dollars(cost)} if is_estimate else dollars(cost)


def at_price(usage: Usage, price: Price) -> Decimal:
    cache_read = price.input if price.cache_read is None else price.cache_read
    cache_write = price.input if price.cache_write is None else price.cache_write
    return (
        usage.input * price.input
        + usage.cache_read * cache_read
        + usage.cache_write * cache_write
        + (usage.output + usage.reasoning) * price.output
    ) / 1_000_000


def _other_tag(name: str) -> str:
    """To Ollama, "llama3" and "llama3:latest" are one model."""
    return name.removesuffix(":latest") if name.endswith(":latest") else f"{name}:latest"


@lru_cache(maxsize=256)
def _listing_vendor(provider: str, model: str, address: str) -> str | None:
    """Whose price list in `genai-prices` has this model."""
    import genai_prices

    lookups: list[dict[str, Any]] = [{"provider_api_url": address}] if address else []
    if provider != "compatible":  # the same name may be free at home and costly elsewhere
        lookups.append({"provider_id": _LISTED_AS.get(provider, provider)})
    for lookup in lookups:
        with suppress(LookupError):
            name = model.removeprefix("compatible/")
            return genai_prices.calc_price(genai_prices.Usage(), name, **lookup).provider.id
    return None
