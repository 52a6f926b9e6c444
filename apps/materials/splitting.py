"""Cutting text into passages: short enough to quote, and never across a page."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

MAX_LENGTH = 1000
PAGE = 3000  # for text that has no pages of its own
# Where to cut, best first: a paragraph, a sentence that ends its line, a sentence, a line, a word.
_CUTS = [re.compile(cut) for cut in (r"\n\s*\n", r"[.!?]\r?\n", r"[.!?]\s|。", r"\n", r"\s")]
_FENCE_OR_HEADING = re.compile(r"^(?:(```|~~~)|#{1,6}[ \t]+(\S.*))", re.MULTILINE)
_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)
# pdfium writes U+FFFE or U+0002 for a hyphen that only ended a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe]")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{40}[^\n.!?:]) ?\n(?=[^\W\d])")

_SPACES = re.compile(" {2,}")
# A header, its line of dashes, and rows. A longer header is not worth repeating.
_TABLE = re.compile(
    r"^(?P<head>(?=[^\n]*\|)[^\n]{1,1000}\n(?=[^\n]*-)[ |:-]{3,1000}\n)"
    r"(?P<rows>(?:[^\n|]*+\|[^\n]*+(?:\n|\Z))+)",
    re.MULTILINE,
)
_FORMULA = re.compile(r"\$\$[^$]{1,900}\$\$|(?<!\\)\$(?! )[^$\n]{1,300}(?<! )\$")


class Piece(NamedTuple):
    page: int
    text: str
    heading: str = ""
    start: int = 0  # where it lies among the characters of a PDF's page
    end: int = 0


def spans(text: str, longest: int = MAX_LENGTH) -> Iterator[tuple[int, int]]:
    """Ranges of about equal length that together are the whole text."""
    start = 0
    while (left := len(text) - start) > longest:
        share = min(longest, int(1.25 * left / -(-left // longest)))
        end = _last_cut(text, start + share // 2, start + share)
        end = end or _last_cut(text, start + 1, start + longest) or start + share
        yield start, end
        start = end
    yield start, len(text)


def pieces_of_pdf_page(page: int, characters: Sequence[str]) -> Iterator[Piece]:
    """`characters[i]` is the text of PDFium's character i, which may be empty or several."""
    text, ends = "".join(characters), list(accumulate(map(len, characters)))
    for start, end in spans(text):
        paired = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if flowing := _SPACES.sub(" ", _WRAPPED_LINE.sub(" ", _printable(paired))):
            yield Piece(page, flowing, "", bisect_right(ends, start), bisect_right(ends, end))


def pieces_of_page(page: int, text: str) -> Iterator[Piece]:
    """Markdown or plain text. A passage stays within its section, and knows the heading."""
    for heading, section in _sections(text):
        fence, tables = "", list(_TABLE.finditer(section)) if "|" in section else []
        starts = [table.start() for table in tables]
        for start, end in spans(_without_inner_cuts(section, tables)):
            table = tables[at - 1] if (at := bisect_right(starts, start)) else None
            is_cut = table and not fence and table.end("head") <= start < table.end()
            part = (table["head"] if table and is_cut else fence) + section[start:end]
            marks = _FENCE.findall(part)
            fence = f"{marks[-1]}\n" if len(marks) % 2 else ""  # code that was cut stays code
            if part := _printable(part):
                yield Piece(page, part, heading)


def _without_inner_cuts(text: str, tables: Sequence[re.Match[str]]) -> str:
    """A text of the same length, with no place to cut inside a formula or a table's row."""
    parts, at = [], 0
    for table in tables:
        first, *rows = table["rows"].splitlines(keepends=True)
        parts.append(text[at : table.start()])
        parts += [_solid(row[:-1]) + row[-1] for row in (table["head"] + first, *rows)]
        at = table.end()
    return _FORMULA.sub(lambda formula: _solid(formula[0]), "".join(parts) + text[at:])


def _solid(text: str) -> str:
    return "x" * len(text) if len(text) < MAX_LENGTH else text


def pieces_of_text(text: str) -> Iterator[Piece]:
    """Form feeds separate pages; without any, a page is about as long as a printed one."""
    if "\f" in text:
        for page, sheet in enumerate(text.split("\f"), 1):
            yield from pieces_of_page(page, sheet) if sheet else ()
        return
    page, filled = 1, 0
    for piece in pieces_of_page(0, text):
        if filled + len(piece.text) > PAGE:
            page, filled = page + 1, 0
        filled += len(piece.text)
        yield piece._replace(page=page)


def _sections(text: str) -> Iterator[tuple[str, str]]:
    heading, start, body, fence = "", 0, 0, ""
    for line in _FENCE_OR_HEADING.finditer(text):
        if line[1]:
            fence = "" if line[1] == fence else fence or line[1]
        elif not fence:
            if text[body : line.start()].strip():  # a heading alone joins the one below it
                yield heading, text[start : line.start()]
                start = line.start()
            heading, body = _printable(line[2])[:200], line.end()
    yield heading, text[start:]


def _last_cut(text: str, earliest: int, latest: int) -> int | None:
    for cut in _CUTS:
        if ends := [found.end() for found in cut.finditer(text, earliest, latest)]:
            return ends[-1]
    return None


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text.replace("\v", "\n")).strip()  # Word's line break
