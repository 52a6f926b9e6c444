"""The HTML of an Anki field as a card's text."""

import re
from html import unescape
from html.parser import HTMLParser

from apps.study.cards.media import safe_name
from apps.study.cards.text import MARKUP

_BLOCK_TAGS = "div p li ul ol dt dd tr table hr blockquote details summary h1 h2 h3 h4 h5 h6"
_BLOCKS = set(_BLOCK_TAGS.split())
_VOID = {"br", "hr", "img", "input", "source", "link", "meta", "wbr", "col", "embed"}
_UNSEEN = {"script", "style", "button", "template", "title", "rp"}
_HIDDEN = re.compile(r"display\s*:\s*none")
_MAX_DEPTH = 200
# Stand-ins until the white space is settled: the edge of a block, bold, and a space in code.
_EDGE, _BOLD, _SPACE = "\x10", "\x11", "\x12"
_EDGES = re.compile(f"\n?{_EDGE}[{_EDGE} ]*")
_IN_BOLD = re.compile(f"{_BOLD}([^{_BOLD}]*){_BOLD}")
_SPACES = re.compile(r"[ \t\r\n]+")
_SOUND = re.compile(r"\[sound:([^\[\]\n]+)\]")
_LATEX = {"[$]": r"\(", "[/$]": r"\)", "[$$]": r"\[", "[/$$]": r"\]", "[latex]": "", "[/latex]": ""}
_LATEX_TAG = re.compile("|".join(map(re.escape, _LATEX)))
_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|[eè]r?e?|[eè]me|[oa]")


def as_text(html: str, keep_bold: bool = False, keep_hidden: bool = True) -> str:
    """Pictures become `![](name)`; they and `[sound:name]` get safe names."""
    if "<" in html:
        reader = _Reader(keep_hidden)
        reader.feed(html.replace("<![", "&lt;!["))
        text = _EDGES.sub("\n", reader.finish())
    else:
        text = _SPACES.sub(" ", unescape(html))
    if "[" in text:
        text = _SOUND.sub(lambda sound: f"[sound:{safe_name(sound[1])}]", text)
        text = _LATEX_TAG.sub(lambda tag: _LATEX[tag[0]], text)
    lines = (" ".join(line.split()) for line in text.split("\n"))
    text = "\n".join(_with_bold(line, keep_bold) if _BOLD in line else line for line in lines)
    return re.sub("\n{3,}", "\n\n", text).strip().replace(_SPACE, " ")


def _with_bold(line: str, keep: bool) -> str:
    """Bold is kept where it singles out whole words, as it may say which one is asked."""
    plain = line.replace(_BOLD, "")
    marked = _IN_BOLD.sub(r"**\1**", line).replace(_BOLD, "")
    is_drawn = MARKUP.sub(lambda match: match["bold"] or match[0], marked) == plain
    return marked if keep and is_drawn and re.search(r"\w", _IN_BOLD.sub("", line)) else plain


class _Reader(HTMLParser):
    def __init__(self, keep_hidden: bool) -> None:
        super().__init__()
        self._keep_hidden = keep_hidden
        self._pieces: list[str] = []
        self._open: list[tuple[str, int, bool]] = []  # tag, its first piece, whether it is hidden
        self._in_listing = 0

    def finish(self) -> str:
        self.close()
        while self._open:
            self._close_last()
        return "".join(self._pieces)

    def handle_data(self, data: str) -> None:
        self._pieces.append(data if self._in_listing else _SPACES.sub(" ", data))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag == "br" or tag in _BLOCKS:
            self._pieces.append("\n" if tag == "br" else _EDGE)
        elif tag in ("td", "th") and "".join(self._pieces[-2:]).rstrip(" ")[-1:] != _EDGE:
            self._pieces.append(" | ")
        elif tag in ("img", "audio", "video", "source") and (source := given.get("src")):
            name = safe_name(source)
            self._pieces.append(f"![]({name})" if tag == "img" else f"[sound:{name}]")
        if tag not in _VOID and len(self._open) < _MAX_DEPTH:
            is_folded = tag == "details" or bool(_HIDDEN.search(given.get("style") or ""))
            hidden = tag in _UNSEEN or (is_folded and not self._keep_hidden)
            self._open.append((tag, len(self._pieces), hidden))
            self._in_listing += tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if any(each[0] == tag for each in self._open):
            while self._close_last() != tag:
                pass

    def _close_last(self) -> str:
        tag, start, hidden = self._open.pop()
        self._in_listing -= tag == "pre"
        inner = "" if hidden else "".join(self._pieces[start:])
        is_plain = not inner.strip() or self._in_listing
        self._pieces[start:] = [inner if is_plain else _spelled(tag, inner)]
        if tag in _BLOCKS:
            self._pieces.append(_EDGE)
        return tag


def _spelled(tag: str, inner: str) -> str:
    if tag in ("b", "strong"):
        return _BOLD + inner.replace(_BOLD, "") + _BOLD
    if tag == "pre":
        code = inner.strip("\n").expandtabs(4).replace("\xa0", " ").replace(" ", _SPACE)
        return f"{_EDGE}```\n{code}\n```{_EDGE}"
    if tag == "code" and "\n" not in inner:
        return f"`{inner}`"
    if tag == "rt":
        return f"({inner})"
    if tag == "sub" and not inner.isdigit():  # H2O is typed so
        return f"_{inner}" if len(inner) == 1 else f"_({inner})"
    # Without its tags, 10<sup>3</sup> would be 103. The ending of 1<sup>st</sup> is no power.
    if tag == "sup" and not _ORDINAL_ENDING.fullmatch(inner):
        return f"^{inner}" if re.fullmatch(r"[-−]?\d+|\d?[+-]|\w", inner) else f"^({inner})"
    return inner
