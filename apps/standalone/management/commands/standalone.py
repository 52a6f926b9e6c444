from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.core import commands
from apps.standalone.bundle import write_bundle


class Command(commands.Command):
    help = "Write the browser-only tutor as static files that any web host can serve."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path)

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        write_bundle(folder)
        self.stdout.write(f"Private mode is in {folder}. Serve that folder from any web host.")
