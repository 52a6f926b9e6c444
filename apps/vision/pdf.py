"""A PDF's pages as text and as pictures, from a process that has limits: see `pdf_child.py`."""

import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.core.limits import MB

if TYPE_CHECKING:
    from PIL.Image import Image

SECONDS_A_PAGE = 5.0  # of processor time, so a busy server refuses no more than an idle one
MEMORY = 1024 * MB
_CHILD = Path(__file__).with_name("pdf_child.py")
_AT_WORK = threading.BoundedSemaphore(2)
_HIGHLIGHT = (255, 226, 138)


class PageText(NamedTuple):
    text: str
    is_scan: bool


class Pdf:
    """Pages count from 1."""

    def __init__(self, child: "subprocess.Popen[bytes]") -> None:
        self._child = child
        self.page_count: int = self._ask("count", 1)

    def text(self, number: int) -> PageText:
        """A page that is damaged has no text, like a scan; the others are still of use."""
        try:
            return PageText(*self._ask("text", number))
        except TooLarge:
            raise
        except AppError:
            return PageText("", True)

    def picture(self, number: int, side: int, marked: range = range(0)) -> "Image":
        """The page within a square, with these of its characters highlighted."""
        from PIL import Image, ImageChops

        size, pixels, boxes = self._ask("picture", number, side, marked)
        ink = Image.new("RGB", size, "white")
        for box in boxes:
            ink.paste(_HIGHLIGHT, box)
        return ImageChops.multiply(Image.frombytes("RGB", size, pixels), ink)

    def _ask(self, request: str, number: int, *details: Any) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            with _AT_WORK:
                self._child.stdin.write(pickle.dumps((request, number, *details)))
                self._child.stdin.flush()
                problem, result = pickle.load(self._child.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise _too_complex(number) from None
        if problem == "locked":
            detail = _("This PDF needs a password. Save a copy without one, and add that.")
            raise AppError("locked_pdf", detail)
        if problem:
            detail = _("This PDF is damaged or cut off. Download or save it again.")
            raise AppError("damaged_pdf", detail)
        return result


@contextmanager
def open_pdf(file: IO[bytes]) -> Iterator[Pdf]:
    with tempfile.TemporaryDirectory() as folder:  # the file may be in memory, or far away
        path = Path(folder, "copy.pdf")
        with path.open("wb") as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy, MB)
        arguments = map(str, (_CHILD, path, MEMORY, SECONDS_A_PAGE))
        with subprocess.Popen(
            [sys.executable, "-P", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the site, or the PDF would be blamed
        ) as child:
            try:
                yield Pdf(child)
            finally:
                child.kill()


def _too_complex(number: int) -> AppError:
    detail = _(
        "Page %(page)d of this PDF is too complex: the limit is %(seconds)d seconds and 1 GB "
        "of memory a page. Save the PDF without that page, and try again."
    )
    return TooLarge("page_too_complex", detail % {"page": number, "seconds": SECONDS_A_PAGE})
