"""A PDF's pages, worked on in the sandbox."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.vision.sandbox import Sandbox, local_path, sandbox
from apps.vision.unreadable import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

SECONDS_A_PAGE = 5.0
_HIGHLIGHT = (255, 226, 138)


class Pdf:
    """Pages count from 1."""

    def __init__(self, child: Sandbox, path: str) -> None:
        self._child = child
        self._path = path
        self.page_count: int = self._call("apps.vision.pdf_child:count")

    def on_page(self, function: str, number: int, *details: Any) -> Any:
        """Call `function(path, number, *details)` in the sandbox, within the limits of a page."""
        return self._call(function, number, *details, page=number)

    def picture(self, number: int, side: int, marked: range = range(0)) -> "Image":
        """The page within a square, with these of its characters highlighted."""
        from PIL import Image, ImageChops

        size, pixels, boxes = self.on_page("apps.vision.pdf_child:picture", number, side, marked)
        ink = Image.new("RGB", size, "white")
        for box in boxes:
            ink.paste(_HIGHLIGHT, box)
        return ImageChops.multiply(Image.frombytes("RGB", size, pixels), ink)

    def _call(self, function: str, *arguments: Any, page: int = 1) -> Any:
        try:
            return self._child.call(function, self._path, *arguments, seconds=SECONDS_A_PAGE)
        except Unreadable as error:
            raise _refusal(error.cause, page) from None


@contextmanager
def open_pdf(file: IO[bytes], background: bool = False) -> Iterator[Pdf]:
    with local_path(file) as path, sandbox(background) as child:
        yield Pdf(child, path)


def _refusal(cause: str, page: int) -> AppError:
    if cause == "locked":
        detail = _("This PDF needs a password. Save a copy without one, and add that.")
        return AppError("locked_pdf", detail)
    if cause == "damaged":
        detail = _("This PDF is damaged or cut off. Download or save it again.")
        return AppError("damaged_pdf", detail)
    detail = _(
        "Page %(page)d of this PDF is too complex: the limit is %(seconds)d seconds and 1 GB "
        "of memory a page. Save the PDF without that page, and try again."
    )
    return TooLarge("page_too_complex", detail % {"page": page, "seconds": SECONDS_A_PAGE})
