"""The texts in force, for the apps that compose prompts."""

import re

from apps.core.choices import Language, Method, Step
from apps.core.database import fetch
from apps.prompts.models import Prompt

PLACEHOLDER = re.compile(r"\{\{([A-Za-z0-9_]+)\}\}")

Matrix = dict[str, dict[str, dict[str, str]]]


def cell_key(method: str, step: int, lang: str) -> str:
    return f"cell.{method}.{step}.{lang}"


def texts(*keys: str) -> dict[str, str]:
    """The texts of these keys, in this order, with overrides applied. One query."""
    marks = ", ".join(["%s"] * len(keys))
    rows = fetch(f"SELECT key, override, shipped FROM prompts_prompt WHERE key IN ({marks})", *keys)
    found = {key: override or shipped for key, override, shipped in rows}
    if missing := set(keys) - found.keys():
        raise Prompt.DoesNotExist(
            f"No prompt {', '.join(sorted(missing))}. For a new file, run `peldano syncprompts`."
        )
    return {key: found[key] for key in keys}


def fill(text: str, /, **values: object) -> str:
    """Replace each `{{name}}` in one pass, so that a value is never read as a template.

    A name without a value stays as written: an override may be older than the release.
    """
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text)


def prompt(key: str, /, **values: object) -> str:
    return fill(texts(key)[key], **values)


def matrix(lang: str | None = None) -> Matrix:
    """`{method: {step: {lang: text}}}`, in one language or all."""
    langs = [lang] if lang else Language.values
    cells = texts(*(cell_key(m, s, code) for m in Method for s in Step for code in langs))
    return {
        method: {
            str(step): {code: cells[cell_key(method, step, code)] for code in langs}
            for step in Step.values
        }
        for method in Method.values
    }
