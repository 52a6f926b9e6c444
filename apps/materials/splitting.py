"""Cutting text into passages: short enough to quote, and never across a page."""

import re
from collections.abc import Iterator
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
        yield start, end
        start = end
    yield start, len(text)


def pieces_of_pdf_page(page: int, text: str) -> Iterator[Piece]:
    at = 0
    for start, end in spans(text):
        length = len(text[start:end].encode("utf-16-le", "ignore")) // 2  # as PDFium counts
        if flowing := _WRAPPED_LINE.sub(" ", _printable(text[start:end])):
            yield Piece(page, flowing, "", at, at + length)
        at += length


def pieces_of_page(page: int, text: str) -> Iterator[Piece]:
    """Markdown or plain text. A passage stays within its section, and knows the heading."""
    for heading, section in _sections(text):
        fence = ""
        for start, end in spans(section):
            part = fence + section[start:end]
            marks = _FENCE.findall(part)
            fence = f"{marks[-1]}\n" if len(marks) % 2 else ""  # code that was cut stays code
            if part := _printable(part):
                yield Piece(page, part, heading)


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


def _last_cut(text: str, earliest: int, latest: int) -> int:
    for cut in _CUTS:
        if ends := [found.end() for found in cut.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text.replace("\v", "\n")).strip()  # Word's line break
