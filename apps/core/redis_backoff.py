"""When Redis fails, the process does without it for a few seconds before it tries again."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

logger = logging.getLogger(__name__)
T = TypeVar("T")

RETRY_AFTER_SECONDS = 3.0
_down_until = 0.0


def with_fallback(in_redis: Callable[[], T], in_process: Callable[[], T]) -> T:
    from redis import RedisError

    global _down_until
    if time.monotonic() >= _down_until:
        try:
            return in_redis()
        except RedisError as error:
            logger.warning("Redis does not answer (%s); going on.", type(error).__name__)
            _down_until = time.monotonic() + RETRY_AFTER_SECONDS
    return in_process()


def reset() -> None:
    global _down_until
    _down_until = 0.0
