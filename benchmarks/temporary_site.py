"""An empty site on SQLite, inside the benchmark's own process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django


@contextmanager
def temporary_site() -> Iterator[str]:
    """Sets Django up, migrates, and gives the data folder."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            PELDANO_DATA_DIR=folder,
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        from apps.ops.prepare import prepare_database

        prepare_database()
        yield folder
