from typing import Any

from apps.core import commands
from apps.prompts.sync import sync_prompts


class Command(commands.Command):
    help = "Refresh the shipped prompts from this release's files. Staff edits are kept."

    def handle(self, *args: Any, **options: Any) -> None:
        sync_prompts()
        self.stdout.write("The shipped prompts are up to date.")
