"""Calling a provider from a test, past the gateway."""

import pytest

from apps.core import loop
from apps.providers import calls
from apps.providers.errors import ProviderError


def ask(request):
    """Everything that the stream yields."""

    async def read():
        return [piece async for piece in calls.stream(request)]

    return loop.spawn(read()).result()


def failure_of(request):
    with pytest.raises(ProviderError) as caught:
        ask(request)
    return caught.value
