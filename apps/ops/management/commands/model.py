from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from apps.core import commands
from apps.core.errors import AppError
from apps.providers.credentials import from_operator
from apps.providers.local.files import DEFAULT, TINY, file_in_force, size_in_words
from apps.providers.local.pull import pull


class Command(commands.Command):
    help = "Download the local model. An interrupted download goes on where it stopped."
    needs_database = False
    _shown = -1

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["pull"])
        parser.add_argument("which", nargs="?", choices=["tiny"], help="270 MB, for a first look")

    def handle(self, *args: Any, which: str | None, **options: Any) -> None:
        named = setting.value if (setting := from_operator("local", "model")) else ""
        model = TINY if which or named.lower() == "tiny" else DEFAULT
        try:
            path = pull(model, self._show)
        except AppError as error:
            if model == TINY:
                raise
            other = _("For a first look, run: peldano model pull tiny (too small to teach).")
            raise AppError(error.code, f"{error.detail} {other}") from None
        except KeyboardInterrupt:
            raise AppError("stopped", _("Stopped. Run the command again to go on.")) from None
        self.stdout.write(_("The model is ready: %(path)s") % {"path": path})
        if model == TINY:
            self.stdout.write(_("It shows how Peldaño works, but it is too small to teach."))
        if file_in_force(named) != path:
            self.stdout.write(_("Another file is in force. Set PELDANO_LOCAL_MODEL to use this."))

    def _show(self, done: int, size: int) -> None:
        """A line that rewrites itself on a terminal; in a log, a line every tenth."""
        live = self.stdout.isatty()
        percent = 100 * done // size
        step = percent if live else percent // 10
        if step != self._shown:
            self._shown = step
            line = f"{percent:3d}%  {size_in_words(done)} / {size_in_words(size)}  "
            self.stdout.write(line, ending="\r" if live and done < size else "\n")
            self.stdout.flush()
