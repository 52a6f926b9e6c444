from typing import Any

from django.conf import settings

from apps.core import commands
from apps.jobs.upkeep import start_upkeep


class Command(commands.Command):
    help = "Run background jobs, in the scaled set-up."

    def handle(self, **_: Any) -> None:
        from config.celery import app

        start_upkeep()
        options = ["--pool=threads", f"--concurrency={settings.WORKER_THREADS}"]
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        self.stdout.write("Peldaño's worker is running.")
        self.stdout.flush()
        app.worker_main(["--quiet", "worker", *options, *alone])
