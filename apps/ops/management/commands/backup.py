from pathlib import Path
from typing import Any

from apps.core import commands
from apps.ops.backups.backup import back_up


class Command(commands.Command):
    help = "Write the database, the files and the keys to one zip. Safe while serving."
    needs_database = False  # never create or upgrade what is about to be saved

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        manifest = back_up(file)
        self.stdout.write(f"Saved {manifest.summary} in {file}. Keep it as you would a password.")
