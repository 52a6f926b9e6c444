"""The thread in each server and worker that renews its leases and sweeps."""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.db import Error, connection

from apps.jobs.runner import renew_leases
from apps.jobs.sweep import housekeeping, sweep

logger = logging.getLogger(__name__)
PERIOD = 5  # seconds
_WORKER_SEEN = "peldano:worker-seen"


def start_heartbeat() -> None:
    every(PERIOD, renew_leases)
    threading.Thread(target=_keep_sweeping, name="sweep", daemon=True).start()
    if not settings.REDIS_URL:  # the scaled set-up has `peldano beat` for this
        every(3600, housekeeping)


def start_worker_heartbeat() -> None:
    start_heartbeat()
    every(PERIOD, lambda: cache.set(_WORKER_SEEN, True, 4 * PERIOD))


def worker_seen() -> bool:
    return bool(cache.get(_WORKER_SEEN))


def every(seconds: float, task: Callable[[], None]) -> None:
    def repeat() -> None:
        while True:
            _succeeds(task)
            time.sleep(seconds)

    threading.Thread(target=repeat, name=task.__name__, daemon=True).start()


def _keep_sweeping() -> None:
    swept = _succeeds(lambda: sweep(at_start=True))
    while True:
        # After a database outage, let workers renew their leases before sweeping.
        while not swept and not _succeeds(connection.ensure_connection):
            time.sleep(PERIOD)
        time.sleep(PERIOD if swept else 2 * PERIOD)
        swept = _succeeds(sweep)


def _succeeds(task: Callable[[], None]) -> bool:
    try:
        task()
        return True
    except Error as error:
        logger.warning("The database does not answer (%s).", type(error).__name__)
    except Exception:
        logger.exception("A periodic task failed.")
    finally:
        connection.close_if_unusable_or_obsolete()
    return False
