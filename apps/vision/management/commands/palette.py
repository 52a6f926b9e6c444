import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from apps.core import commands
from apps.core.errors import AppError
from apps.vision.analysis import analyse_file


class Command(commands.Command):
    help = "Print the colours, scheme and fonts of each picture, one line of JSON a file."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        refused = []
        for path in options["files"]:
            try:
                with path.open("rb") as file:
                    self.stdout.write(json.dumps({**analyse_file(file), "file": str(path)}))
            except AppError as error:
                refused.append(f"{path}: {error.detail}")
            except OSError as error:
                refused.append(f"{path}: {error.strerror}.")
        if refused:
            raise CommandError("\n".join(refused))
