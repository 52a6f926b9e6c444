from typing import Any

from apps.core import commands


class Command(commands.Command):
    help = "Schedule the hourly housekeeping, in the scaled set-up. Run one."
    needs_database = False

    def handle(self, **_: Any) -> None:
        from apps.jobs.celery import app

        # With no schedule on disk, there is none to be corrupted, and a start is a first run.
        app.start(["--quiet", "beat", "--scheduler=celery.beat.Scheduler"])
