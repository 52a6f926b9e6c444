"""The process in which PDFium works on one PDF. It imports nothing of the site.

A few kilobytes of PDF can unpack to a page that takes minutes and gigabytes, inside one call
that nothing can interrupt. So the system ends this process when a request passes its limits.
"""

import pickle
import resource
import signal
import sys
from contextlib import closing, suppress
from functools import cache
from typing import Any

import pypdfium2 as pdfium

_STAMP = 60  # a scan may carry this much real text: a page number, or the scanner's name
Box = tuple[int, int, int, int]


def text(page: Any) -> tuple[str, bool]:
    """With whether the page is a scan."""
    characters = page.get_textpage().get_text_range()
    letters = sum(map(str.isalnum, characters[:5000]))
    return characters, not letters or (letters < _STAMP and _is_a_picture(page))


def picture(page: Any, side: int, marked: range) -> tuple[tuple[int, int], bytes, list[Box]]:
    """Its size, its RGB pixels, and the boxes around these of its characters."""
    # The renderer rounds up; half a pixel less keeps the page inside the square.
    scale = (side - 0.5) / max(1, *page.get_size())
    rgb = {"force_bitmap_format": pdfium.raw.FPDFBitmap_BGR, "rev_byteorder": True}
    with closing(page.render(scale=scale, **rgb)) as bitmap:
        boxes = _boxes(page, bitmap, marked) if marked else []
        return (bitmap.width, bitmap.height), bytes(bitmap.buffer), boxes


def _is_a_picture(page: Any) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return covered > page.get_width() * page.get_height() / 2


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
def _document(descriptor: int) -> Any:
    return pdfium.PdfDocument(open(descriptor, "rb"))


def _answer(descriptor: int, request: str, number: int, *details: Any) -> tuple[str, Any]:
    """What went wrong, if anything, and the result."""
    try:
        if request == "count":
            return "", len(_document(descriptor))
        with closing(_document(descriptor)[number - 1]) as page:
            return "", text(page) if request == "text" else picture(page, *details)
    except (pdfium.PdfiumError, ValueError) as error:
        locks = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
        return "locked" if getattr(error, "err_code", None) in locks else "damaged", None


def serve(descriptor: int, memory: int, seconds: float) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS refuses it, as does a system with a lower limit already
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        pickle.dump(_answer(descriptor, *request), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
