"""What a column's name suggests. The learner has the last word, so the lists stay short."""

import re
from functools import cache, lru_cache

from apps.core.text import fold

_NAMES = {
    "front": "front question term word text pregunta palabra frage vorderseite wort",
    "back": """back answer definition translation meaning respuesta traduccion antwort ruckseite
        ubersetzung""",
    "extra": "extra note notes example nota ejemplo notiz beispiel",
    "tags": "tags etiquetas schlagworter",
    "subtopic": "subtopic topic tema thema",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_MAX_WORDS = 3


@lru_cache(maxsize=256)
def role_named(cell: str) -> str | None:
    """A role, or "language". Also for "Respuesta correcta", but not for "I speak English"."""
    words = re.findall(r"\w+", fold(cell[:60]))
    if len(words) > _MAX_WORDS or re.search(r"[\d?!]", cell[:60]):
        return None
    if roles := [_ROLES[word] for word in words if word in _ROLES]:
        return "extra" if "extra" in roles else roles[0]  # as in "Back Extra"
    return "language" if " ".join(words) in _languages() else None


@cache
def _languages() -> frozenset[str]:
    from babel import Locale
    from django.conf.locale import LANG_INFO

    codes = [*LANG_INFO, "la", "zh"]
    names = (Locale(spoken).languages.get(code) for spoken in ("en", "es", "de") for code in codes)
    return frozenset(fold(name) for name in names if name)
