import re
from pathlib import Path

from apps.core.templatetags.ui import icon

TEMPLATES = Path(__file__).parents[2] / "templates"


def test_every_icon_in_a_template_exists():
    """An unknown one is a server error, but only in the state of the page that shows it."""
    names = {
        name
        for path in TEMPLATES.rglob("*.html")
        for name in re.findall(r"""(?:\{% icon |icon=)["']([\w-]+)""", path.read_text("utf-8"))
    }
    assert "plus" in names
    vendored = {path.stem for path in TEMPLATES.parent.glob("static/vendor/lucide/*.svg")}
    assert names - vendored == set(), "Add these icons: see static/vendor/README.md."
    assert all(icon(name).startswith('<svg class="icon"') for name in names)
