"""A card's text as HTML.

It is plain text with formulas, code and **bold**. Full Markdown would quietly change what
people put on cards: `2*3*4`, `__init__`, `1492.`, `> 5`.
"""

import re
from collections.abc import Callable, Mapping
from html import escape

from django.utils.safestring import SafeString

from apps.core import markdown
from apps.study.cards.cloze import BLANK

Formula = Callable[[str, bool], str]

MARKUP = re.compile(
    r"""\n?```[\w+#-]*\n(?P<listing>.+?)\n?```\n?
    | `(?P<code>[^`\n]+)`
    | \$\$(?P<display>.+?)\$\$
    | \\\[(?P<display_>(?>\\\\|(?!\\\[).)+?)\\\]
    | \\\((?P<inline>(?>\\\\|(?!\\\().)+?)\\\)
    | (?<![\d\\])\$(?P<inline_>[^\s$](?:[^$\n]*[^\s$\\])?)\$(?!\d)
    | (?<![\w*)])\*\*(?P<bold>[^\s*](?:[^*\n]*[^\s*])?)\*\*(?![\w*(])""",
    re.VERBOSE | re.DOTALL,
)

_MARKUP_SIGN = re.compile(r"[`$\\*]")
MEDIA = re.compile(r"!\[[^\[\]\n]*\]\((?P<picture>[^()\n]+)\)|\[sound:(?P<sound>[^\[\]\n]+)\]")


def as_html(text: str, formula: Formula) -> str:
    pieces, position = [], 0
    for match in MARKUP.finditer(text):
        pieces += [_plain(text[position : match.start()]), _marked(match, formula)]
        position = match.end()
    return "".join([*pieces, _plain(text[position:])])


def for_page(text: str, media: dict[str, str] | None = None) -> SafeString:
    return markdown.element(text, "card", media)


def without_markup(text: str) -> str:
    """What a learner would type for this text."""
    if not _MARKUP_SIGN.search(text):  # most cards, and several times as fast
        return text
    return MARKUP.sub(lambda match: match[match.lastgroup or 0], text)


def media_names(text: str) -> set[str]:
    """The files that a text shows as `![](cat.jpg)` or plays as `[sound:cat.mp3]`."""
    return {picture or sound for picture, sound in MEDIA.findall(text)}


def without_media(text: str) -> str:
    return MEDIA.sub("", text).strip()


def with_media_renamed(text: str, names: Mapping[str, str]) -> str:
    def renamed(match: re.Match[str]) -> str:
        kind = match.lastgroup or 0
        return text[match.start() : match.start(kind)] + names[match[kind]] + match[0][-1]

    return MEDIA.sub(lambda m: renamed(m) if m[m.lastgroup or 0] in names else m[0], text)


def as_markdown(text: str) -> str:
    """The same text for a Markdown document, where its punctuation must not become markup."""
    pieces, position = [], 0
    for match in MARKUP.finditer(text):
        pieces += [_inert(text[position : match.start()]), match[0]]
        position = match.end()
    return "".join([*pieces, _inert(text[position:])])


def _inert(text: str) -> str:
    text = re.sub(r"[\\*`<|~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:])|&(?=#?\w+;)", r"\\\g<0>", text)
    return re.sub(r"(?m)^( *)(\d+(?=[.)](?:\s|$))|(?=[#>+-]))", r"\1\2\\", text)


def _plain(text: str) -> str:
    html = escape(text, quote=False).replace("\n", "<br>")
    return html.replace(BLANK, f'<span class="gap">{BLANK}</span>')


def _marked(match: re.Match[str], formula: Formula) -> str:
    kind = match.lastgroup or ""
    inner = match[kind]
    if kind == "listing":
        return f'<pre tabindex="0"><code>{_plain(inner)}</code></pre>'
    if kind == "code":
        return f"<code>{_plain(inner)}</code>"
    if kind == "bold":
        return f"<b>{as_html(inner, formula)}</b>"
    return formula(inner, kind.startswith("display"))
