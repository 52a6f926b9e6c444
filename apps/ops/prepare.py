"""Bring a data folder, new or old, up to this release."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from apps.prompts.sync import sync_prompts


def prepare_database() -> None:
    """Migrate if there is anything to apply. Safe when several processes start together."""
    with FileLock(settings.RUN_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        sync_prompts()
