from typing import Any

from apps.core import commands
from apps.ops import checks
from apps.ops.serve import serve


class Command(commands.Command):
    help = "Serve the site. Without REDIS_URL, also run its background jobs."
    requires_system_checks = [checks.TAG]

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, host: str, port: int, **_: Any) -> None:
        serve(host, port, say=self._say)

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
