"""A PDF's pages as text and as pictures. The lock is held for one page at a time."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.core.pdfium import PDFIUM

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PAGES = 2000
_STAMP = 60  # a scan may carry this much real text: a page number, or the scanner's name
_HIGHLIGHT = (255, 226, 138)


class PageText(NamedTuple):
    text: str
    is_scan: bool


class Pdf:
    """Pages count from 1."""

    def __init__(self, document: Any, page_count: int) -> None:
        self._document = document
        self.page_count = page_count

    def text(self, number: int) -> PageText:
        """A page that is damaged has no text, like a scan; the others are still of use."""
        try:
            with self._page(number) as page, closing(page.get_textpage()) as characters:
                text = characters.get_text_range()
                letters = sum(map(str.isalnum, text[:5000]))
                return PageText(text, not letters or (letters < _STAMP and _is_a_picture(page)))
        except AppError:
            return PageText("", True)

    def picture(self, number: int, side: int, marked: range = range(0)) -> "Image":
        """The page within a square, with these of its characters highlighted."""
        from PIL import Image, ImageChops

        with self._page(number) as page:
            scale = (side - 0.5) / max(1, *page.get_size())
            with closing(page.render(scale=scale)) as bitmap:
                image = bitmap.to_pil().convert("RGB")
                boxes = _boxes(page, bitmap, marked) if marked else []
        ink = Image.new("RGB", image.size, "white")
        for box in boxes:
            ink.paste(_HIGHLIGHT, box)
        return ImageChops.multiply(image, ink)

    @contextmanager
    def _page(self, number: int) -> Iterator[Any]:
        from pypdfium2 import PdfiumError

        try:
            with PDFIUM, closing(self._document[number - 1]) as page:
                yield page
        except (PdfiumError, ValueError):
            raise _damaged() from None


@contextmanager
def open_pdf(file: IO[bytes]) -> Iterator[Pdf]:
    import pypdfium2 as pdfium

    try:
        with PDFIUM:
            document = pdfium.PdfDocument(file)
            page_count = len(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            detail = _("This PDF needs a password. Save a copy without one, and add that.")
            raise AppError("locked_pdf", detail) from None
        raise _damaged() from None
    try:
        if page_count > MOST_PAGES:
            detail = _("This PDF has %(count)d pages, and the limit is 2,000. Add it in parts.")
            raise TooLarge("too_many_pages", detail % {"count": page_count})
        yield Pdf(document, page_count)
    finally:
        with PDFIUM:
            document.close()


def _is_a_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    bounds = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return covered > page.get_width() * page.get_height() / 2


def _boxes(page: Any, bitmap: Any, marked: range) -> list[tuple[int, int, int, int]]:
    boxes = []
    to_pixels = bitmap.get_posconv(page).to_bitmap  # it allows for a rotated or cropped page
    with closing(page.get_textpage()) as characters:
        for index in range(characters.count_rects(marked.start, len(marked))):
            left, bottom, right, top = characters.get_rect(index)
            xs, ys = zip(to_pixels(left, bottom), to_pixels(right, top), strict=True)
            boxes.append((min(xs) - 2, min(ys) - 2, max(xs) + 2, max(ys) + 2))
    return boxes


def _damaged() -> AppError:
    return AppError("damaged_pdf", _("This PDF is damaged or cut off. Download or save it again."))
