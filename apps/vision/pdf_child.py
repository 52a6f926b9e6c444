"""Opening and drawing a PDF with PDFium. It runs in the sandbox."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any

import pypdfium2 as pdfium

from apps.vision.unreadable import Unreadable

Box = tuple[int, int, int, int]


def count(path: str) -> int:
    with _refusing():
        return len(_document(path))


@contextmanager
def open_page(path: str, number: int) -> Iterator[Any]:
    with _refusing(), closing(_document(path)[number - 1]) as page:
        yield page


def picture(
    path: str, number: int, side: int, marked: range
) -> tuple[tuple[int, int], bytes, list[Box]]:
    """Its size, its RGB pixels, and the boxes around these of its characters."""
    with open_page(path, number) as page:
        # The renderer rounds up; half a pixel less keeps the page inside the square.
        scale = (side - 0.5) / max(1, *page.get_size())
        rgb = {"force_bitmap_format": pdfium.raw.FPDFBitmap_BGR, "rev_byteorder": True}
        with closing(page.render(scale=scale, **rgb)) as bitmap:
            boxes = _boxes(page, bitmap, marked) if marked else []
            return (bitmap.width, bitmap.height), bytes(bitmap.buffer), boxes


def _boxes(page: Any, bitmap: Any, marked: range) -> list[Box]:
    boxes = []
    to_pixels = bitmap.get_posconv(page).to_bitmap  # it allows for a rotated or cropped page
    characters = page.get_textpage()
    for index in range(characters.count_rects(marked.start, len(marked))):
        left, bottom, right, top = characters.get_rect(index)
        xs, ys = zip(to_pixels(left, bottom), to_pixels(right, top), strict=True)
        boxes.append((min(xs) - 2, min(ys) - 2, max(xs) + 2, max(ys) + 2))
    return boxes


@cache
def _document(path: str) -> Any:
    return pdfium.PdfDocument(path)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (pdfium.PdfiumError, ValueError) as error:
        locks = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
        is_locked = getattr(error, "err_code", None) in locks
        raise Unreadable("locked" if is_locked else "damaged") from None
