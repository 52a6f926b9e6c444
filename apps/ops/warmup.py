"""Load what the first page and turn need, after the server listens and off the event loop."""

import logging

from django.db import connection

from apps.core import static_files
from apps.generations.gateway import prepare_providers

logger = logging.getLogger(__name__)


def warm_up() -> None:
    try:
        static_files.version()
        prepare_providers()
    except Exception as error:  # the first turn will meet the same fault, and report it
        logger.warning("Warming up failed (%s).", type(error).__name__)
    finally:
        connection.close()
