from typing import Any

from django.core.management.commands import migrate

from apps.ops.prepare import this_machine_alone


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        with this_machine_alone():
            super().handle(*args, **options)
