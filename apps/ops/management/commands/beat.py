from typing import Any

from django.conf import settings

from apps.core import commands


class Command(commands.Command):
    help = "Schedule the hourly housekeeping, in the scaled set-up. Run one."
    needs_database = False

    def handle(self, **_: Any) -> None:
        from config.celery import app

        app.start(["--quiet", "beat", f"--schedule={settings.RUN_DIR / 'beat'}"])
