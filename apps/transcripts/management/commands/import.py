import json
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.utils.translation import gettext as _

from apps.core import commands
from apps.core.errors import AppError
from apps.transcripts.readers.export import Export


class Command(commands.Command):
    help = "Imports every chat of an export for a user, or prints them as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="print them and store nothing")
        parser.add_argument("--user", metavar="NAME", help="whose chats they become")

    def handle(self, *args: Any, file: Path, dry_run: bool, user: str | None, **_: Any) -> None:
        with _opened(file) as export:
            if dry_run:
                self._print(Export(export))
            else:
                self.stdout.write(json.dumps(_import(export, file.name, user)))

    def _print(self, export: Export) -> None:
        # Through a file, so that an export that breaks near its end has printed nothing.
        with tempfile.TemporaryFile("w+", encoding="ascii") as output:
            output.writelines(_as_json(export))
            output.seek(0)
            while block := output.read(1 << 20):
                self.stdout.write(block, ending="")


def _as_json(export: Export) -> Iterator[str]:
    yield '{"conversations": ['
    for number, chat in enumerate(export):
        messages = [{"role": role, "text": text} for role, text in chat.messages]
        yield (", " if number else "") + json.dumps({"title": chat.title, "messages": messages})
    yield f'], "skipped": {export.skipped.total()}}}\n'


def _opened(path: Path) -> IO[bytes]:
    try:
        file = path.open("rb")
        file.seek(0)  # a pipe cannot, and the readers must
    except OSError as error:
        detail = _("%(path)s cannot be read: %(cause)s")
        raise AppError(
            "bad_file", detail % {"path": path, "cause": error.strerror or error}
        ) from None
    return file


def _import(export: IO[bytes], name: str, username: str | None) -> dict[str, Any]:
    # Here, since a dry run loads no app.
    from apps.accounts.joining import named_user
    from apps.transcripts import importing

    if username is None:
        detail = _("Say whose chats these are with --user NAME, or use --dry-run.")
        raise AppError("invalid", detail)
    return importing.counts(importing.import_all(named_user(username), export, name))
