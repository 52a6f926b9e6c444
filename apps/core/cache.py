"""Cache backends. When Redis is down, the site carries on with the process's own memory."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache

from apps.core.redis_backoff import with_fallback


def plain_key(key: str, prefix: str, version: int) -> str:
    return key


class Local(LocMemCache):
    def clear_prefix(self, prefix: str) -> int:
        keys = [key for key in list(self._cache) if key.startswith(prefix)]  # type: ignore[attr-defined]
        self.delete_many(keys)
        return len(keys)


class RedisOrLocal(BaseCache):
    # Django makes a backend for each request; this belongs to the process.
    _remote: Any = None

    def __init__(self, name: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._local = Local(name, params)
        if RedisOrLocal._remote is None:
            from django.core.cache.backends.redis import RedisCache

            options = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}
            RedisOrLocal._remote = RedisCache(
                settings.REDIS_URL, {"KEY_FUNCTION": plain_key, "OPTIONS": options}
            )

    def _either(self, operation: Callable[[Any], Any]) -> Any:
        return with_fallback(lambda: operation(self._remote), lambda: operation(self._local))

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        return self._either(lambda cache: cache.get(key, default))

    def set(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None
    ) -> None:
        self._either(lambda cache: cache.set(key, value, timeout))

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None
    ) -> bool:
        return self._either(lambda cache: cache.add(key, value, timeout))

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        return self._either(lambda cache: cache.incr(key, delta))

    def touch(self, key: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return self._either(lambda cache: cache.touch(key, timeout))

    def delete(self, key: Any, version: int | None = None) -> bool:
        return self._either(lambda cache: cache.delete(key))

    def clear_prefix(self, prefix: str) -> int:
        """Delete these keys alone: the same Redis database also holds the job queue."""

        def clear(cache: Any) -> int:
            if cache is self._local:
                return 0
            client = cache._cache.get_client(write=True)
            return sum(client.unlink(key) for key in client.scan_iter(f"{prefix}*", count=500))

        return self._either(clear) + self._local.clear_prefix(prefix)
