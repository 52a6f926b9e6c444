"""Counts of requests: in the process, and with Redis added up over all processes."""

import threading
from bisect import bisect_left
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import Any

from django.conf import settings

BUCKETS = (0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120)  # seconds
_IN_REDIS = "peldano:traffic"

Key = tuple[str, ...]  # ("requests", method, route, status), ("bucket", route, n) or ("ms", route)
_counts: Counter[Key] = Counter()
_lock = threading.Lock()


def count(method: str, route: str, status: int, seconds: float) -> None:
    with _lock:
        _counts["requests", method, route, str(status)] += 1
        _counts["bucket", route, str(bisect_left(BUCKETS, seconds))] += 1
        _counts["ms", route] += round(seconds * 1000)


def share() -> None:
    """Move this process's counts to Redis. While Redis is away, they wait here."""
    from redis import RedisError

    with _lock:
        moving = _counts.copy()
        _counts.clear()
    steps = _redis().pipeline()
    for key, amount in moving.items():
        steps.hincrby(_IN_REDIS, "\t".join(key), amount)
    try:
        steps.execute()
    except RedisError:
        with _lock:
            _counts.update(moving)


def totals() -> dict[Key, int]:
    """Empty while Redis is away: one process's share would look like a reset."""
    if not settings.REDIS_URL:
        with _lock:
            return dict(_counts)
    from redis import RedisError

    share()
    with suppress(RedisError):
        return {tuple(key.split("\t")): int(n) for key, n in _redis().hgetall(_IN_REDIS).items()}
    return {}


@cache
def _redis() -> Any:
    from redis import Redis

    return Redis.from_url(
        settings.REDIS_URL, decode_responses=True, socket_timeout=1, socket_connect_timeout=1
    )
