from collections.abc import Iterator
from typing import Any

from apps.core import commands
from apps.core.errors import AppError
from apps.ops import checks
from apps.ops.doctor import providers
from apps.ops.doctor.checks import Examination
from apps.ops.doctor.finding import Finding, Level

PARTS = ("settings", "disk", "database", "queue", "cache", "keys", "email", "oidc", "providers")


class Command(commands.Command):
    help = "Check the disk, database, queue, cache, keys and services, and say how to mend each."
    needs_database = False

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
        parser.add_argument("--call", action="store_true", help="make two paid calls per provider")

    def handle(self, only: list[str], call: bool, **_: Any) -> None:
        examination, broken = Examination(), {}
        for part in only:
            for finding in _findings(examination, part, call):
                self.stdout.write(f"{finding.level:8} {part:10} {finding.seen}")
                if finding.mend:
                    self.stdout.write(f"{'':19} To mend: {finding.mend}")
                if finding.level == Level.FAILED:
                    broken[part] = True
        if broken:
            raise AppError("unhealthy", f"To be mended: {', '.join(broken)}.")


def _findings(examination: Examination, part: str, call: bool) -> Iterator[Finding]:
    if part != "providers":
        return getattr(examination, part)()
    can_decrypt = not any(problem.is_serious() for problem in checks.key_problems())
    return providers.examine(examination.has_tables and can_decrypt, call)
