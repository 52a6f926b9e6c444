from typing import Any

from django.core.management.base import BaseCommand, CommandError

from apps.core.errors import AppError


class Command(BaseCommand):
    """A command whose refusals are one line on stderr and exit status 1."""

    needs_database = True
    requires_system_checks: Any = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except AppError as error:
            raise CommandError(error.detail) from None
