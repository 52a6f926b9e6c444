"""Markdown as HTML and MathML, for the PDF alone: it is never sent to a browser."""

import re
from contextlib import suppress
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING

from apps.study.guide.formulas import Piece, scan

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# While Markdown is parsed, a number between two noncharacters stands for each formula or code span.
_SLOT = re.compile("\ufdd0(\\d+)\ufdd1")
_LISTING = re.compile(r"(<pre>.*?</pre>|<code>.*?</code>)", re.DOTALL)
_LANGUAGE_SPAN = re.compile(r"\[\[[a-z]{2,3}(?:-[a-zA-Z\d]{2,8}){0,2}: ?([^\n]{1,2000}?)\]\]")
_CELL = re.compile(r"<t[hd][ >].*")
_BARS = re.compile(r"\\\|(?:(?P<doubled>\\\|)|(?P<term>(?:(?!\\[|}])[^()]|\([^()]*\))+)\\\|)?")
_FIGURE = re.compile(r'<pre><code class="language-figure">(.*?)</code></pre>', re.DOTALL)
_BREAKS_AROUND_DISPLAY = re.compile(r'(?:<br />\n)?(<math display="block">.*?</math>)(?:<br />\n)?')
_MACROS = {"cancelto": r"\cancel{#2}^{#1}", "pu": r"\mathrm{#1}"}
_REACTION_SIGNS = {"->": r"\longrightarrow", "<-": r"\longleftarrow", "<=>": r"\rightleftharpoons"}
_REACTION_SIGNS |= {"<->": r"\longleftrightarrow", "v": r"\downarrow", "^": r"\uparrow", "+": "+"}


def as_html(text: str) -> str:
    text = re.sub("[\ufdd0\ufdd1]", "\ufffd", text.replace("\r\n", "\n"))
    pieces, masked, position = list(scan(text)), [], 0
    for index, piece in enumerate(pieces):
        masked += [text[position : piece.start], f"\ufdd0{index}\ufdd1"]
        position = piece.end
    html = _parser().render("".join([*masked, text[position:]]))
    html = _CELL.sub(lambda cell: re.sub(r"&lt;br ?/?&gt;", "<br>", cell[0]), html)
    for index in set(map(int, _SLOT.findall("".join(_CELL.findall(html))))):
        pieces[index] = _with_bars_unescaped(pieces[index])

    def as_written(slot: re.Match[str]) -> str:
        piece = pieces[int(slot[1])]
        return escape(text[piece.start : piece.end])

    parts = _LISTING.split(_FIGURE.sub(_caption, html))
    parts[1::2] = [_SLOT.sub(as_written, listing) for listing in parts[1::2]]
    parts[::2] = [
        _SLOT.sub(lambda slot: _drawn(pieces[int(slot[1])]), _LANGUAGE_SPAN.sub(r"\1", prose))
        for prose in parts[::2]
    ]
    return _BREAKS_AROUND_DISPLAY.sub(r"\1", "".join(parts))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    return parser.enable(["table", "strikethrough"]).disable(["image", "lheading", "reference"])


def _caption(figure: re.Match[str]) -> str:
    caption = re.search(r'"caption"\s*:\s*"([^"]*)', unescape(figure[1]))
    return f"<p><em>{escape(caption[1])}</em></p>" if caption else ""


def _with_bars_unescaped(piece: Piece) -> Piece:
    """A table cell's piece, by the rule of withBarsUnescaped in static/markdown/parse.js."""

    def meant(bars: re.Match[str]) -> str:
        return r"\|" if bars["doubled"] else bars[0] if bars["term"] else "|"

    if piece.kind == "code":
        return piece._replace(content=piece.content.replace(r"\|", "|"))
    return piece._replace(content=_BARS.sub(meant, piece.content))


def _drawn(piece: Piece) -> str:
    from math_core import LatexError, LatexToMathML

    if piece.kind != "code":
        converter = LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True)
        with suppress(LatexError):
            return converter.convert_with_local_state(
                _supported(piece.content), displaystyle=piece.kind == "display"
            )
    return f"<code>{escape(piece.content)}</code>"


def _supported(tex: str) -> str:
    """Rewrites what the converter lacks, or would drop without an error."""
    tex = re.sub(r"\\.|%", lambda found: r"\%" if found[0] == "%" else found[0], tex)
    tex = re.sub(r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}", tex)
    tex = re.sub(r"\\ce\{((?:[^{}]|\{[^{}]*\})*)\}", lambda found: _chemistry(found[1]), tex)
    if "\\\\" in tex and r"\begin" not in tex:
        return rf"\begin{{aligned}}{tex}\end{{aligned}}"
    return tex


def _chemistry(equation: str) -> str:
    """The common part of mhchem: coefficients, indices, charges, states and arrows."""

    def term(word: str) -> str:
        sign, _, condition = word.removesuffix("]").partition("[")
        if sign in _REACTION_SIGNS:
            above = rf"\overset{{\mathrm{{{condition.replace('][', ', ')}}}}}" if condition else ""
            return f"{above}{{{_REACTION_SIGNS[sign]}}}" if above else _REACTION_SIGNS[sign]
        word = re.sub(r"(?<=[A-Za-z)\]])\d+", r"_{\g<0>}", word)
        word = re.sub(r"(?:\^(\d*[+-])|([+-]))(?=$|\([a-z]+\)$)", r"^{\1\2}", word)
        return rf"\mathrm{{{word}}}".replace("*", r"\cdot ")

    return " ".join(map(term, equation.split()))
