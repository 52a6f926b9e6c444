"""The `peldano` command: Django's management commands, with `serve` as the default."""

import gc
import os
import sys

# Django's commands that inspect or change the schema, or never open the database.
SKIP_MIGRATION = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "makemessages",
    "makemigrations",
    "migrate",
    "optimizemigration",
    "showmigrations",
    "spectacular",
    "sqlmigrate",
    "squashmigrations",
}
HELP = {"-h", "--help", "--version"}


def main() -> None:
    gc.set_threshold(20_000)  # at the default, collecting takes a fifth of the start
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, OperationalError

    args = sys.argv[1:]
    if not args or (args[0].startswith("-") and args[0] not in HELP):
        args = ["serve", *args]
    if args[0] == "backup" and HELP.isdisjoint(args):
        os.environ["PELDANO_SITE_MUST_EXIST"] = "true"  # or the settings would set a new one up
    try:
        if args[0] == "import" and "--dry-run" in args:
            return _read_export(args)
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"peldano: {error}")
    try:
        _run(args)
    except DatabaseError as error:
        if type(error) not in (DatabaseError, OperationalError) or "--traceback" in args:
            raise  # a fault of the code, not of the set-up
        from apps.core.database import cause_and_remedy

        sys.exit(f"peldano: {' '.join(cause_and_remedy(error))}")


def _run(args: list[str]) -> None:
    from django.core.management import execute_from_command_line

    if _needs_database(args[0]) and HELP.isdisjoint(args):
        from apps.ops.prepare import prepare_database

        prepare_database()
    execute_from_command_line(["peldano", *args])


def _read_export(args: list[str]) -> None:
    """With no app loaded and no database: loading them takes longer than most exports do."""
    from django.apps import apps
    from django.core.management import load_command_class

    apps.populate([])
    load_command_class("apps.transcripts", "import").run_from_argv(["peldano", *args])


def _needs_database(name: str) -> bool:
    """Our own commands opt out with `needs_database = False`."""
    from django.core.management import get_commands, load_command_class

    app = get_commands().get(name)
    if app is None or name in SKIP_MIGRATION:
        return False
    return getattr(load_command_class(app, name), "needs_database", True)
