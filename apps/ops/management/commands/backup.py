from pathlib import Path
from typing import Any

from apps.core import commands
from apps.ops.backups.backup import back_up
from apps.ops.prepare import sqlite_file


class Command(commands.Command):
    help = "Write the database, the files and the keys to one zip. Safe while serving."

    @property
    def needs_database(self) -> bool:  # type: ignore[override]
        """Never upgrade what is about to be saved; only set up a folder that is new."""
        file = sqlite_file()
        return bool(file and not file.exists())

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        manifest = back_up(file)
        self.stdout.write(f"Saved {manifest.summary} in {file}. Keep it as you would a password.")
