"""Markdown, code and maths from a user or a model, as HTML that is safe in a page."""

import json
import re
from collections.abc import Mapping
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from nh3 import Cleaner

_TAGS = """a blockquote br code div em h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th
thead tr ul math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow
mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATH_ATTRIBUTES = """accent accentunder depth display displaystyle form height largeop
linethickness lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy
symmetric width"""
_MAX_FORMULA_LENGTH = 2000
_BRACKETS = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]", re.DOTALL)


def element(text: str, variant: str = "", media: Mapping[str, str] | None = None) -> SafeString:
    """The text, escaped, in the element that static/markdown/render.js draws.

    `variant` is inline, typed or card. `media` maps a card's file names to their addresses.
    """
    attributes = {"variant": variant, "data-media": json.dumps(dict(media)) if media else ""}
    given = {name: value for name, value in attributes.items() if value}
    return format_html("<markdown-text{}>{}</markdown-text>", flatatt(given), text or "")


def render(text: str) -> SafeString:
    """HTML in the text stays text, and nothing in the result loads from another host."""
    return mark_safe(_cleaner().clean(parser().render(text)))


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True, "highlight": _highlight})
    # A line of "=" inside a formula must not turn the line above it into a heading.
    parser.enable(["table", "strikethrough"]).disable(["image", "lheading"])
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=lambda latex, options: _mathml(latex, options["display_mode"]),
    )
    parser.inline.ruler.before("escape", "bracket_math", _bracket_math)
    parser.add_render_rule("heading_open", _lower_heading)
    parser.add_render_rule("heading_close", _lower_heading)
    return parser


@cache
def _cleaner() -> "Cleaner":
    from nh3 import Cleaner

    return Cleaner(
        tags=set(_TAGS.split()),
        attributes={
            "*": {"class", *_MATH_ATTRIBUTES.split()},
            "a": {"href"},
            "ol": {"start"},
        },
        # Wide code and tables scroll, so the keyboard must be able to reach them.
        set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
        url_schemes={"http", "https", "mailto"},
        link_rel="noopener noreferrer nofollow",
    )


def _lower_heading(self: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """The page has its own first two levels."""
    tokens[index].tag = f"h{max(3, int(tokens[index].tag[1]))}"
    return self.renderToken(tokens, index, options, env)


def _bracket_math(state: "StateInline", silent: bool) -> bool:
    """Models write `\\[…\\]` in the middle of a paragraph, where the stock plugin misses it."""
    match = _BRACKETS.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        token = state.push("math_inline" if match[1] else "math_inline_double", "math", 0)
        token.content = match[1] or match[2]
    state.pos = match.end()
    return True


def _mathml(latex: str, block: bool) -> str:
    from math_core import LatexError, LatexToMathML

    try:
        if len(latex) <= _MAX_FORMULA_LENGTH:
            return LatexToMathML().convert_with_local_state(latex, displaystyle=block)
    except LatexError:
        pass
    return f"<code>{escape(latex)}</code>"


def _highlight(code: str, language: str, attributes: str) -> str:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    except ClassNotFound:
        return ""
