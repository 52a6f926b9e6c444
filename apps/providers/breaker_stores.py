"""Where breakers live: in this process, or in Redis for all processes.

pybreaker holds each one's state. It counts only consecutive failures and lets every caller through
when half open, so the last outcomes and the right to the trial call are kept beside it.
"""

import logging
import threading
import time
from collections import defaultdict, deque
from typing import Any

import pybreaker

logger = logging.getLogger(__name__)
WINDOW = 5


class _Log(pybreaker.CircuitBreakerListener):
    def state_change(self, cb: Any, old_state: Any, new_state: Any) -> None:
        logger.warning("The breaker %s is now %s.", cb.name, new_state.name)


class InProcess:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._circuits: dict[str, Any] = {}
        self._outcomes: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=WINDOW))
        self._trials: dict[str, float] = {}

    def circuit(self, name: str) -> tuple[pybreaker.CircuitBreaker, Any]:
        """The breaker and its storage."""
        with self._lock:
            if name not in self._circuits:
                storage = self._storage(name)
                breaker = pybreaker.CircuitBreaker(
                    name=name, state_storage=storage, listeners=[_Log()]
                )
                self._circuits[name] = breaker, storage
            return self._circuits[name]

    def _storage(self, name: str) -> Any:
        return pybreaker.CircuitMemoryStorage(pybreaker.STATE_CLOSED)

    def names(self) -> list[str]:
        return list(self._circuits)

    def outcomes(self, name: str) -> list[bool]:
        with self._lock:
            return list(self._outcomes[name])

    def add_outcome(self, name: str, healthy: bool) -> list[bool]:
        with self._lock:
            self._outcomes[name].append(healthy)
            return self.outcomes(name)

    def forget_outcomes(self, name: str) -> None:
        self._outcomes.pop(name, None)

    def claim_trial(self, name: str, lease: float) -> bool:
        with self._lock:
            free = self._trials.get(name, 0) <= time.time()
            if free:
                self._trials[name] = time.time() + lease
            return free

    def free_trial(self, name: str) -> None:
        self._trials.pop(name, None)


class InRedis(InProcess):
    INDEX = "ai:breakers"

    def __init__(self, url: str) -> None:
        from redis import Redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        super().__init__()
        self._redis: Any = Redis.from_url(
            url, socket_timeout=0.5, socket_connect_timeout=0.5, retry=Retry(NoBackoff(), 1)
        )

    def circuit(self, name: str) -> tuple[pybreaker.CircuitBreaker, Any]:
        # First, because this raises when Redis is down; pybreaker would report "closed".
        self._redis.sadd(self.INDEX, name)
        return super().circuit(name)

    def _storage(self, name: str) -> Any:
        return pybreaker.CircuitRedisStorage(pybreaker.STATE_CLOSED, self._redis, _key(name))

    def names(self) -> list[str]:
        return [name.decode() for name in self._redis.smembers(self.INDEX)]

    def outcomes(self, name: str) -> list[bool]:
        return [each == b"1" for each in self._redis.lrange(_key(name, "outcomes"), 0, -1)]

    def add_outcome(self, name: str, healthy: bool) -> list[bool]:
        key = _key(name, "outcomes")
        steps = self._redis.pipeline().rpush(key, int(healthy)).ltrim(key, -WINDOW, -1)
        return [each == b"1" for each in steps.lrange(key, 0, -1).execute()[-1]]

    def forget_outcomes(self, name: str) -> None:
        self._redis.delete(_key(name, "outcomes"))

    def claim_trial(self, name: str, lease: float) -> bool:
        return bool(self._redis.set(_key(name, "trial"), 1, nx=True, px=int(lease * 1000)))

    def free_trial(self, name: str) -> None:
        self._redis.delete(_key(name, "trial"))


def _key(*parts: str) -> str:
    return ":".join(["ai:breaker", *parts])
