from typing import Any

from apps.accounts.joining import named_user
from apps.accounts.tokens import issue_token
from apps.core import commands


class Command(commands.Command):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("name")

    def handle(self, name: str, **_: Any) -> None:
        self.stdout.write(issue_token(named_user(name), "peldano token")[1])
