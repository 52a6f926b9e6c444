"""The texts that this release ships, read from its files."""

from pathlib import Path

import yaml
from django.apps import apps

from apps.prompts.library import cell_key

FIXTURES = Path(__file__).parent / "fixtures"
# Read at every start, so by the C parser where there is one.
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def shipped_texts() -> dict[str, str]:
    return _cells() | _other_prompts()


def _cells() -> dict[str, str]:
    return {
        cell_key(method, step, path.stem): text.strip()
        for path in FIXTURES.glob("*.yaml")
        for method, steps in yaml.load(path.read_bytes(), LOADER).items()
        for step, text in steps.items()
    }


def _other_prompts() -> dict[str, str]:
    folders = [Path(app.path) for app in apps.get_app_configs()]
    return {
        _key(folder.name, path.stem): path.read_text(encoding="utf-8-sig").strip()
        for folder in folders
        for path in folder.glob("prompts/*.md")
    }


def _key(app: str, name: str) -> str:
    """Staff's edits hang on the key, so a prompt that changes app is named by its whole key."""
    return name if "." in name else f"{app}.{name}"
