from pathlib import Path
from typing import Any

from django.conf import settings

from apps.core import commands
from apps.ops.backups.restore import restore


class Command(commands.Command):
    help = "Restore a backup into an empty data folder, on SQLite or on PostgreSQL."
    needs_database = False

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        manifest = restore(file)
        when = f"{manifest.made_at:%Y-%m-%d %H:%M} UTC"
        self.stdout.write(f"Restored {manifest.summary} of {when} into {settings.DATA_DIR}.")
