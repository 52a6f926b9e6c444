"""The process in which PDFium works on one PDF. It imports nothing of the site.

A few kilobytes of PDF can unpack to a page that takes minutes and gigabytes, inside one call
that nothing can interrupt. So the system ends this process when a request passes its limits.
"""

import faulthandler
import pickle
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
def _document(path: str) -> Any:
    return pdfium.PdfDocument(path)


def _answer(path: str, request: str, number: int, *details: Any) -> tuple[str, Any]:
    """What went wrong, if anything, and the result."""
    try:
        if request == "count":
            return "", len(_document(path))
        with closing(_document(path)[number - 1]) as page:
            return "", text(page) if request == "text" else picture(page, *details)
    except (pdfium.PdfiumError, ValueError) as error:
        locks = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
        return "locked" if getattr(error, "err_code", None) in locks else "damaged", None


def _limit_memory(memory: int) -> None:
    # Windows has no such limit. macOS refuses it, as does a system with a lower one already.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def _limit_time(seconds: float) -> None:
    if sys.platform == "win32":  # by the clock, so with room for a wait between two requests
        faulthandler.dump_traceback_later(12 * seconds, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)


def serve(path: str, memory: int, seconds: float) -> None:
    _limit_memory(memory)
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        _limit_time(seconds)
        pickle.dump(_answer(path, *request), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
