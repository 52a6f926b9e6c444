import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from apps.core import commands
from apps.core.errors import AppError
from apps.study.evaluation.rows import read_rows
from apps.study.evaluation.run import route_to_score, score
from apps.study.evaluation.table import as_text


class Command(commands.Command):
    help = "Score the configured model on labelled answers or dialogues, one JSON object a line."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--limit", type=int, metavar="N", help="Only the first N rows.")
        parser.add_argument("--json", action="store_true", help="Print the report as JSON.")
        model = parser.add_mutually_exclusive_group()
        model.add_argument("--provider", help="This provider, instead of the first in the order.")
        model.add_argument("--rules-only", action="store_true", help="Call no model.")

    def handle(self, file: Path, limit: int | None, **options: Any) -> None:
        if limit is not None and limit < 1:
            raise AppError("invalid", "--limit must be at least 1.")
        rows = read_rows(file, limit)
        route = None if options["rules_only"] else route_to_score(options["provider"])

        def progress(done: int) -> None:
            if self.stderr.isatty():
                self.stderr.write(f"{done}/{len(rows)}", str, "\r")

        report = score(rows, route, progress)
        as_json = options["json"]
        self.stdout.write(json.dumps(asdict(report), default=float) if as_json else as_text(report))
