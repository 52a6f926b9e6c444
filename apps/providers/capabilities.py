"""What this process has learned about each model at each address. Asking costs no query or call.

It is kept by address, not by stored connection, so it also covers a server that is set in the
environment. It expires, because servers are upgraded and models replaced under the same name.
"""

import time
from dataclasses import dataclass, field

from apps.providers.errors import Failure
from apps.providers.types import Route

REMEMBER_SECONDS = 6 * 3600
MAX_MODELS = 1000


@dataclass
class Capabilities:
    expires: float = field(default_factory=lambda: time.monotonic() + REMEMBER_SECONDS)
    sees: bool = True
    thinks: bool = True
    reports_cost: bool = False
    workarounds: frozenset[str] = frozenset()  # for the options that the server refused
    # By breaker id, why the last call on that key failed, if only a change of settings mends it.
    faults: dict[str, Failure] = field(default_factory=dict)
    is_ollama: bool = False
    probe_after: float = 0  # when to ask again whether it is Ollama
    max_context: int | None = None  # tokens that the model can read, if the server says
    context: int = 0  # the largest context that Ollama was asked for


_known: dict[tuple[str, str], Capabilities] = {}


def capabilities_of(route: Route) -> Capabilities:
    key = route.base_url, route.model
    known = _known.get(key)
    if known is None or known.expires < time.monotonic():
        if len(_known) >= MAX_MODELS:
            _known.clear()
        known = _known[key] = Capabilities()
    return known


def serves_one_at_a_time(route: Route) -> bool:
    return route.is_local or capabilities_of(route).is_ollama


def can_see(route: Route) -> bool:
    """False only where the model is known to take no pictures."""
    return not route.is_local and capabilities_of(route).sees


def forget(route: Route) -> None:
    """Learn this model's options again. What is known about other people's keys stays."""
    _known[route.base_url, route.model] = Capabilities(faults=capabilities_of(route).faults)


def forget_all() -> None:
    _known.clear()
