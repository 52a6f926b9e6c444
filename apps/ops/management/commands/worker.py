from typing import Any

from django.conf import settings
from django.db import connection

from apps.core import commands
from apps.core.process import this_process
from apps.jobs.heartbeat import start_worker_heartbeat
from apps.ops import checks


class Command(commands.Command):
    help = "Run background jobs, in the scaled set-up."
    requires_system_checks = [checks.TAG]

    def handle(self, **_: Any) -> None:
        from celery.signals import worker_ready

        from apps.jobs.celery import app

        this_process()
        connection.close()
        start_worker_heartbeat()
        worker_ready.connect(self._announce)
        options = ["--pool=threads", f"--concurrency={settings.WORKER_THREADS}"]
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", *options, *alone])

    def _announce(self, **_: Any) -> None:
        self.stdout.write("Peldaño's worker is running.")
        self.stdout.flush()
