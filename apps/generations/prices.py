"""What tokens cost: staff's price if there is one, else the list price, else unknown."""

import math
from dataclasses import dataclass
from decimal import Decimal

from apps.generations.models import Price
from apps.providers.models import ListedModel
from apps.providers.types import Route, Usage

_LISTED_AS = {"gemini": "google"}


@dataclass(frozen=True)
class Tariff:
    provider: str
    model: str
    override: Price | None = None

    def cost(self, usage: Usage) -> Decimal | None:
        """In US dollars, or None if nobody knows the price."""
        if self.override:
            return _at_staff_price(usage, self.override)
        if self.provider == "local":
            return Decimal(0)
        if self.provider == "compatible":  # the same name may be free at home and dear elsewhere
            return None
        return _at_list_price(usage, self.provider, self.model)

    def cost_of_audio(self, seconds: float) -> Decimal | None:
        """At the list price: staff's prices are for tokens."""
        if self.provider == "local":
            return Decimal(0)
        import genai_prices

        whole = math.ceil(seconds)
        heard = genai_prices.Usage(audio_seconds=whole, input_audio_seconds=whole)
        try:
            return genai_prices.calc_price(heard, self.model, provider_id=self.provider).total_price
        except LookupError:
            return None


def tariff_of(provider: str, model: str) -> Tariff:
    return Tariff(provider, model, Price.objects.filter(model=model).first())


def tariff_for(route: Route) -> Tariff:
    return tariff_of(route.provider, route.model)


def has_price(provider: str, model: str) -> bool:
    return tariff_of(provider, model).cost(Usage(input=1)) is not None


def needed_by_a_listing(price: Price) -> bool:
    """Whether users may choose a model that has no price but this one."""
    listings = ListedModel.objects.filter(model=price.model)
    return any(Tariff(row.provider, row.model).cost(Usage(input=1)) is None for row in listings)


def _at_staff_price(usage: Usage, price: Price) -> Decimal:
    cache_read = price.input if price.cache_read is None else price.cache_read
    cache_write = price.input if price.cache_write is None else price.cache_write
    return (
        usage.input * price.input
        + usage.cache_read * cache_read
        + usage.cache_write * cache_write
        + (usage.output + usage.reasoning) * price.output
    ) / 1_000_000


def _at_list_price(usage: Usage, provider: str, model: str) -> Decimal | None:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input + usage.cache_read + usage.cache_write,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
        output_tokens=usage.output + usage.reasoning,
    )
    try:
        priced = genai_prices.calc_price(
            tokens, model, provider_id=_LISTED_AS.get(provider, provider)
        )
    except LookupError:
        return None
    return priced.total_price
