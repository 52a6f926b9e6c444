"""A PDF's page as passages, and whether a vision model has to see it."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pypdfium2 import raw

from apps.materials.readers import pdf_formulas
from apps.materials.readers.pages import Page, PdfPage
from apps.materials.readers.pdf_accents import join_accents
from apps.materials.readers.pdf_formulas import Rule
from apps.materials.readers.pdf_glyphs import Glyphs, Run
from apps.materials.readers.symbol_font import PRIVATE_CODES
from apps.materials.splitting import pieces_of_pdf_page
from apps.vision.pdf_child import open_page

# What a font without a character map yields. U+0002 is PDFium's hyphen at the end of a line.
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SYMBOL_CODE = re.compile("[\uf020-\uf0fe]")
_SYMBOL_FONT = re.compile(r"(?:^|\+)(?:Standard)?Symbol")
_SMALLEST_PICTURE = 0.02  # of the page; together, smaller ones are logos and icons
_OCR_LETTERS = 200
_BACKGROUND_SHAPES = 2
_MIN_STROKES = 150  # of handwriting, or of text that was saved as outlines


def read_page(path: str, number: int) -> PdfPage:
    with open_page(path, number) as page:
        glyphs = Glyphs(page)
        _decode_symbols(glyphs)
        own = "".join(glyphs.text)
        letters = sum(map(str.isalnum, own))
        rules, pictures, strokes = _graphics(page)
        if not letters or len(_UNMAPPED.findall(own)) > letters / 2:
            has_marks = own.strip() or pictures or strokes or raw.FPDFPage_GetAnnotCount(page)
            is_blank = not has_marks and raw.FPDFPage_CountObjects(page) <= _BACKGROUND_SHAPES
            return PdfPage(Page(number, mostly_pictures=not is_blank))
        join_accents(glyphs)
        runs = glyphs.runs()
        fractions = pdf_formulas.find_fractions(glyphs, runs, rules)
        unreliable = (
            bool(fractions)
            or pdf_formulas.has_overbar(glyphs, rules)
            or pdf_formulas.has_built_up_symbols(glyphs, runs)
        )
        pdf_formulas.write_scripts(glyphs, runs, fractions)
        pdf_formulas.write_fractions(glyphs, fractions)
        pieces = list(pieces_of_pdf_page(number, glyphs.text))
        is_drawn = strokes > max(_MIN_STROKES, letters)
        if letters > _OCR_LETTERS and glyphs.is_invisible(runs[len(runs) // 2].first):
            pictures = {}  # a scan that carries its own recognised text
        smallest = _SMALLEST_PICTURE * page.get_width() * page.get_height()
        allowed = max(smallest, 2 * _text_area(runs))
        return PdfPage(Page(number, pieces, is_drawn, unreliable), pictures, allowed)


def _decode_symbols(glyphs: Glyphs) -> None:
    for found in _SYMBOL_CODE.finditer("".join(glyphs.text)):
        if _SYMBOL_FONT.search(glyphs.font(found.start())):
            glyphs.text[found.start()] = found[0].translate(PRIVATE_CODES)


def _text_area(runs: Sequence[Run]) -> float:
    return sum(0.6 * (run.last - run.first + 1) * run.size**2 for run in runs)


def _graphics(page: Any) -> tuple[list[Rule], dict[int, float], int]:
    """Its horizontal lines, the area of each picture by checksum, and how many other paths."""
    rules, strokes = [], 0
    pictures: dict[int, float] = defaultdict(float)
    for item in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = _bounds(item)
        if top - bottom < 2.5 and right - left > 2:  # TeX may draw a rule as a picture
            rules.append(Rule(left, right, (top + bottom) / 2))
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictures[zlib.crc32(item.get_data())] += (right - left) * (top - bottom)
        elif raw.FPDFPath_CountSegments(item) > 5:  # more than a box
            strokes += 1
    return rules, dict(pictures), strokes


def _bounds(item: Any) -> tuple[float, float, float, float]:
    """On the page, also for an object inside a form."""
    bounds = item.get_bounds()
    while item := item.container:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds
