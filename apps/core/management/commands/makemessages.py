from pathlib import Path
from typing import Any

from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Keeps one catalogue per app: `templates/<app>/` goes with `apps/<app>/`, the rest to core."""

    def handle(self, *args: Any, **options: Any) -> None:
        options.update(no_location=True, no_obsolete=True, no_wrap=True)
        options["locale"] = options["locale"] or ["es", "de"]
        self.msgmerge_options = [*self.msgmerge_options, "--no-fuzzy-matching"]
        super().handle(*args, **options)

    def find_files(self, root: str) -> list[Any]:
        found = []
        templates = [*Path("templates").rglob("*.html"), *Path("templates").rglob("mail/*.txt")]
        for path in sorted([*Path("apps").rglob("*.py"), *templates]):
            owners = [part for part in path.parts[1:-1] if Path("apps", part).is_dir()]
            locale = Path("apps", owners[0] if owners else "core", "locale").resolve()
            locale.mkdir(exist_ok=True)
            if str(locale) not in self.locale_paths:
                self.locale_paths.append(str(locale))
            found.append(self.translatable_file_class(str(path.parent), path.name, str(locale)))
        return found
