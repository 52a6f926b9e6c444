from typing import Any

from apps.core import commands
from apps.core.errors import AppError
from apps.providers.speech.files import folder_of, local_route


class Command(commands.Command):
    help = "Download the local speech model now, so that the first learner need not wait for it."
    needs_database = False

    def handle(self, **_: Any) -> None:
        route = local_route()
        if not route:
            raise AppError("no_speech", "Install the extra first: uv sync --extra speech")
        self.stdout.write(str(folder_of(route)))
