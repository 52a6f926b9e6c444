from typing import Any

from django.core.management.commands import migrate

from apps.ops import sequences
from apps.ops.prepare import database_lock


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        with database_lock(), sequences.preserved():
            super().handle(*args, **options)
