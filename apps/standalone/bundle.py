"""Private mode as files: the same page and data for the site's view and for any other host."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import translation
from django.utils.translation import gettext as _

from apps.core.choices import Language, Step
from apps.core.errors import AppError
from apps.sessions import labels
from apps.sessions.forms import RatingForm
from apps.standalone.forms import PrivateProjectForm
from apps.standalone.translations import words
from apps.standalone.tutoring import VENDORS, session_prompts

# `form-action 'none'`: whatever goes wrong in a script, no form can send the key to the host.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data: blob:; "
    "connect-src 'self' https: http://localhost:* http://127.0.0.1:*; "
    "base-uri 'none'; form-action 'none'"
)
SHARED_WITH_THE_SITE = (
    "site.css",
    "site.js",
    "logo.svg",
    "vendor/lucide/LICENSE",  # the icons themselves are in the page
    "sessions/chat.css",
    "sessions/events.js",
    "sessions/writing.js",
    "speech/maths.js",
    "speech/segments.js",
)
FOLDERS = (
    "standalone",
    "markdown",
    "composer",
    "vendor/highlight",
    "vendor/markdown-it",
    "vendor/stix-two-math",
    "vendor/temml",
    "vendor/fraunces",
    "vendor/source-sans-3",
)


def page(on_site: bool) -> str:
    """The one page, holding the interface in every language. It knows nothing of any user."""
    context = {
        "policy": POLICY,
        "on_site": on_site,
        "assets": static("") if on_site else "static/",
        "interfaces": [_interface(lang, on_site) for lang in Language.values],
    }
    return render_to_string("standalone/index.html", context)


def prompts_file() -> str:
    return json.dumps(session_prompts(), ensure_ascii=False, indent=1)


def write_bundle(folder: Path) -> None:
    """An earlier export in the folder is brought up to date. Another site's is left alone."""
    index, prompts = folder / "index.html", folder / "session-prompts.json"
    try:
        if index.exists() and not prompts.exists():
            detail = _("%(folder)s holds another site's index.html. Choose an empty folder.")
            raise AppError("folder_in_use", detail % {"folder": folder})
        for name, source in _assets():
            target = folder / "static" / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        prompts.write_text(prompts_file(), encoding="utf-8")
        index.write_text(page(on_site=False), encoding="utf-8")
    except OSError as error:
        detail = _("Could not write to %(folder)s: %(reason)s. Choose another folder.")
        raise AppError(
            "not_writable", detail % {"folder": folder, "reason": error.strerror}
        ) from None


def _interface(lang: str, on_site: bool) -> str:
    with translation.override(lang):
        context = {
            "lang": lang,
            "on_site": on_site,
            "words": json.dumps(words(), ensure_ascii=False),
            "languages": Language,
            "steps": [(step.value, labels.step_name(step)) for step in Step],
            "methods": labels.METHODS.items(),
            "providers": [vendor.about for vendor in VENDORS],
            "project_form": PrivateProjectForm(),
            "rating_form": RatingForm(),
        }
        return render_to_string("standalone/interface.html", context)


def _assets() -> Iterator[tuple[str, Path]]:
    root = settings.ASSETS_DIR / "static"
    for name in SHARED_WITH_THE_SITE:
        yield name, root / name
    for folder in FOLDERS:
        paths = filter(Path.is_file, (root / folder).rglob("*"))
        yield from ((path.relative_to(root).as_posix(), path) for path in paths)
