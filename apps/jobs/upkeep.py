"""The thread in each server and worker that renews its leases and sweeps."""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import Error, connection

from apps.jobs.runner import renew_leases
from apps.jobs.sweep import keep_house, sweep

logger = logging.getLogger(__name__)


def start_upkeep() -> None:
    _every(5, renew_leases)
    _every(5, sweep, first=lambda: sweep(at_start=True))
    if not settings.REDIS_URL:  # the scaled set-up has `peldano beat` for this
        _every(3600, keep_house)


def _every(
    seconds: float, task: Callable[[], None], first: Callable[[], None] | None = None
) -> None:
    def repeat() -> None:
        _guarded(first or task)
        while True:
            time.sleep(seconds)
            _guarded(task)

    threading.Thread(target=repeat, name=task.__name__, daemon=True).start()


def _guarded(task: Callable[[], None]) -> None:
    try:
        task()
    except Error as error:
        logger.warning("The database does not answer (%s).", type(error).__name__)
    except Exception:
        logger.exception("Upkeep failed.")
    finally:
        connection.close_if_unusable_or_obsolete()
