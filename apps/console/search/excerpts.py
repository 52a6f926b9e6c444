"""The few lines of a text around a match."""

import re
from collections.abc import Iterator

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from apps.core import markdown
from apps.study.cards.text import MARKUP

_BEFORE, _LENGTH, _MAX_FORMULA = 50, 160, 200
_NOT_PROSE = re.compile(
    r"""^[ ]{0,3}(?:\#{1,6}|>)[ ]
    | \[\[\w{2}:(?P<foreign>[^\[\]\n]*)\]\]
    | \[(?P<citation>[^\[\]\n]*)\]\(/[^()\s]*\)
    | (?<!\S)\*(?P<emphasis>\w[^*\n]*)(?<!\s)\*(?![\w*])""",
    re.MULTILINE | re.VERBOSE,
)


def excerpt(text: str, words: re.Pattern[str]) -> str:
    """Plain text on one line, with whole formulas between dollar signs."""
    text = MARKUP.sub(_plain, _NOT_PROSE.sub(r"\1\2\3", text))
    text = " ".join(text.split())
    at = match.start() if (match := words.search(text)) else 0
    start = text.find(" ", at - _BEFORE, at) + 1 or at if at > _BEFORE else 0
    end = text.find(" ", start + _LENGTH, start + _LENGTH + 30)
    end = end if end > 0 else start + _LENGTH + 30
    for formula in MARKUP.finditer(text, max(0, start - _MAX_FORMULA), end + _MAX_FORMULA):
        if formula.start() < end and start < formula.end():
            start, end = min(start, formula.start()), max(end, formula.end())
    return "… " * (start > 0) + text[start:end] + " …" * (end < len(text))


def _plain(markup: re.Match[str]) -> str:
    kind = markup.lastgroup or ""
    if kind.startswith(("inline", "display")):
        return f"${markup[kind].strip()}$"
    return f" {markup[kind]} " if kind == "listing" else MARKUP.sub(_plain, markup[kind])


def highlighted(text: str, words: re.Pattern[str]) -> SafeString:
    """An excerpt as HTML, with its matches marked and its formulas drawn."""
    return mark_safe("".join(_pieces(text, words)))


def _pieces(text: str, words: re.Pattern[str]) -> Iterator[str]:
    position = 0
    for formula in MARKUP.finditer(text):
        yield from _marked(text[position : formula.start()], words)
        yield markdown.element(formula[0], "card")
        position = formula.end()
    yield from _marked(text[position:], words)


def _marked(text: str, words: re.Pattern[str]) -> Iterator[str]:
    for index, part in enumerate(re.split(f"({words.pattern})", text)):
        yield format_html("<mark>{}</mark>", part) if index % 2 else escape(part)
