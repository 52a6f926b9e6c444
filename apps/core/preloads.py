"""Links that let a browser fetch a page's scripts at once, not one level of imports at a time."""

import posixpath
import re
from functools import cache

from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from apps.core import static_files

_IMPORT = re.compile(r'^import (?:[^;"]+ from )?"(\.[^"]+)";', re.MULTILINE)
_HAS_MATHS = re.compile(r"<markdown-text[^>]*>[^<]*?(?:\$[^$<]+\$|\\[(\[])")
# What static/site.js loads for each custom element.
_ELEMENTS = {"<markdown-text": "markdown/render.js", "<answer-tools": "composer/composer.js"}


def with_preloads(html: str) -> SafeString:
    """Rendered HTML, followed by links to the modules and the maths that it will ask for."""
    entries = re.findall(f'<script type="module" src="{re.escape(static(""))}([^"]+)"', html)
    entries += [module for tag, module in _ELEMENTS.items() if tag in html]
    modules = dict.fromkeys(name for entry in entries for name in _with_imports(entry))
    links = format_html_join("", '<link rel="modulepreload" href="{}">', zip(map(static, modules)))
    if _HAS_MATHS.search(html):
        links += format_html(
            '<link rel="preload" as="script" href="{}">'
            '<link rel="preload" as="font" crossorigin href="{}">',
            static("vendor/temml/temml.min.js"),
            static("vendor/stix-two-math/STIXTwoMath-subset.woff2"),
        )
    return mark_safe(html + links)


@cache
def _with_imports(entry: str) -> list[str]:
    names = [entry]
    for name in names:  # grows as imports are found
        for relative in _IMPORT.findall(static_files.files()[name].read_text(encoding="utf-8")):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if imported not in names:
                names.append(imported)
    return names
