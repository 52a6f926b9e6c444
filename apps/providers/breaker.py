"""A breaker for each provider and credential.

When more than half of the last five calls failed, it opens for a minute. Then one trial call
decides whether it closes or stays open for another.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings
from django.utils.crypto import salted_hmac

from apps.core import redis_backoff
from apps.providers.types import Route

if TYPE_CHECKING:
    from apps.providers.breaker_stores import InProcess

T = TypeVar("T")

FAILURES_TO_OPEN = 3
OPEN_FOR = 60.0
TRIAL_LEASE = 120.0  # a trial whose process died is given to another caller after this


@dataclass(frozen=True)
class Ticket:
    breaker_id: str
    is_trial: bool = False


@dataclass(frozen=True)
class State:
    id: str
    provider: str
    fingerprint: str
    state: str  # closed, open or half-open
    outcomes: list[bool]  # oldest first; true is healthy


def breaker_id(route: Route) -> str:
    digest = salted_hmac("breaker", f"{route.base_url}\n{route.api_key}", algorithm="sha256")
    return f"{route.provider}-{digest.hexdigest()[:12]}"


def admit(route: Route) -> Ticket | None:
    """A ticket for one call, to be handed to `record`; None while the breaker is open."""
    name = breaker_id(route)

    def decide(store: "InProcess") -> Ticket | None:
        breaker, storage = store.circuit(name)
        if storage.state == "closed":
            return Ticket(name)
        if _is_cooling_down(storage) or not store.claim_trial(name, TRIAL_LEASE):
            return None
        if storage.state != "closed" and not _is_cooling_down(storage):
            breaker.half_open()
            return Ticket(name, is_trial=True)
        store.free_trial(name)  # another caller's trial ended while we were looking
        return Ticket(name) if storage.state == "closed" else None

    return _with_store(decide)


def record(ticket: Ticket, healthy: bool | None) -> None:
    """None is a call that says nothing of the provider's health, such as a cancelled one."""
    name = ticket.breaker_id

    def note(store: "InProcess") -> None:
        breaker, storage = store.circuit(name)
        if ticket.is_trial and storage.state != "closed":
            if healthy:
                store.forget_outcomes(name)
                breaker.close()
            elif healthy is not None:
                breaker.open()
            store.free_trial(name)
        elif healthy is not None and storage.state == "closed":
            outcomes = store.add_outcome(name, healthy)
            if outcomes.count(False) >= FAILURES_TO_OPEN:
                breaker.open()

    _with_store(note)


def seconds_until_trial(route: Route) -> float:
    opened_at = _with_store(lambda store: store.circuit(breaker_id(route))[1].opened_at)
    return max(0.0, opened_at.timestamp() + OPEN_FOR - time.time()) if opened_at else 0.0


def states() -> list[State]:
    def describe(store: "InProcess", name: str) -> State:
        provider, _, fingerprint = name.rpartition("-")
        storage = store.circuit(name)[1]
        state = storage.state
        if state == "open" and not _is_cooling_down(storage):
            state = "half-open"
        return State(name, provider, fingerprint, state, store.outcomes(name))

    return _with_store(lambda store: [describe(store, name) for name in sorted(store.names())])


def reset(breaker_id: str) -> None:
    def close(store: "InProcess") -> None:
        if breaker_id in store.names():
            store.forget_outcomes(breaker_id)
            store.circuit(breaker_id)[0].close()
            store.free_trial(breaker_id)

    close(_store(""))
    if settings.REDIS_URL:
        _with_store(close)


def forget_all() -> None:
    """Drop what this process knows, as a restart would."""
    redis_backoff.reset()
    _stores.clear()


def _is_cooling_down(storage: Any) -> bool:
    opened_at = storage.opened_at
    return bool(opened_at) and time.time() < opened_at.timestamp() + OPEN_FOR


_stores: dict[str, "InProcess"] = {}


def _store(redis_url: str) -> "InProcess":
    if redis_url not in _stores:
        # Imported late: pybreaker imports redis, which a server need not wait for at its start.
        from apps.providers.breaker_stores import InProcess, InRedis

        _stores.setdefault(redis_url, InRedis(redis_url) if redis_url else InProcess())
    return _stores[redis_url]


def _with_store(work: Callable[["InProcess"], T]) -> T:
    if not settings.REDIS_URL:
        return work(_store(""))
    return redis_backoff.with_fallback(
        lambda: work(_store(settings.REDIS_URL)), lambda: work(_store(""))
    )
