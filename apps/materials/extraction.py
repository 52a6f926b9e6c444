"""A file as pages of text, and a page as pictures. The work is done in the sandbox."""

import zipfile
from collections.abc import Callable, Sequence
from typing import IO

from django.core.files import File
from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.materials.detection import checked, refusing_unreadable
from apps.materials.models import TEXT_KINDS, VISUAL_KINDS, Kind
from apps.materials.readers.pages import MAX_PASSAGES, Page, PdfPage, with_pictures_judged
from apps.vision.intake import MAX_SIDE_LENGTH, as_jpeg, read_image
from apps.vision.pdf import Pdf, open_pdf
from apps.vision.sandbox import local_path, sandbox

SECONDS_A_DOCUMENT = 60.0
MAX_PAGES_AT_ONCE = 10  # for `read_for_model`
Report = Callable[[int, int], None]


def read_pages(file: IO[bytes], kind: str, report: Report | None = None) -> list[Page]:
    """A job passes `report`, which gets the pages done and in all; its reading has low priority."""
    if kind == Kind.PHOTO:
        return [Page(1, mostly_pictures=True)]
    if kind == Kind.PDF:
        with open_pdf(file, background=bool(report)) as pdf:
            return _pdf_pages(pdf, report)
    function = "pages:read_text" if kind in TEXT_KINDS else "documents:read"
    with refusing_unreadable(), local_path(file) as path, sandbox(bool(report)) as child:
        pages: list[Page] = child.call(
            f"apps.materials.readers.{function}", path, str(kind), seconds=SECONDS_A_DOCUMENT
        )
    _require_few_passages(sum(len(page.pieces) for page in pages))
    return pages


def pictures_of(
    file: IO[bytes], kind: str, page: int, names: Sequence[str], background: bool = False
) -> list[bytes]:
    """JPEGs of the page, or of the pictures on it that `names` lists. None of a blank page."""
    file.seek(0)
    if kind == Kind.PHOTO:
        return [file.read()]
    if kind == Kind.PDF:
        with open_pdf(file, background) as pdf:
            images = [pdf.picture(page, MAX_SIDE_LENGTH)]
    else:
        with zipfile.ZipFile(file) as package:
            images = [read_image(package.open(name)) for name in names]
    return [as_jpeg(image)[0] for image in images if not image.getcolors(1)]


def read_for_model(file: "File[bytes]") -> tuple[str, list[bytes]]:
    """A short document's text, and JPEGs of a photo or of the pages that a model has to see."""
    kind, content = checked(file)
    if kind == Kind.PDF:
        with open_pdf(content) as pdf:
            _require_short(pdf.page_count)
            pages = _pdf_pages(pdf, None)
    else:
        pages = read_pages(content, kind)
        _require_short(len(pages))
    pictures = [
        picture
        for page in pages
        if (page.mostly_pictures or page.unreliable) and (kind in VISUAL_KINDS or page.pictures)
        for picture in pictures_of(content, kind, page.number, page.pictures)
    ]
    _require_short(len(pictures))
    text = "\n\n".join(page.text for page in pages if page.pieces)
    if not text and not pictures:
        raise AppError("empty_file", _("This file has no text in it."))
    return text, pictures


def _pdf_pages(pdf: Pdf, report: Report | None) -> list[Page]:
    sheets, passages = [], 0
    for number in range(1, pdf.page_count + 1):
        if report and number % 50 == 0:
            report(number, pdf.page_count)
        try:
            sheet: PdfPage = pdf.on_page("apps.materials.readers.pdf:read_page", number)
        except TooLarge:
            raise
        except AppError:  # a damaged page has no text, like a scan; the others are still of use
            sheet = PdfPage(Page(number, mostly_pictures=True))
        sheets.append(sheet)
        _require_few_passages(passages := passages + len(sheet.page.pieces))
    return with_pictures_judged(sheets)


def _require_few_passages(count: int) -> None:
    if count > MAX_PASSAGES:
        detail = _("This file has too much text: the limit is 30,000 passages. Add it in parts.")
        raise TooLarge("too_large", detail)


def _require_short(count: int) -> None:
    if count > MAX_PAGES_AT_ONCE:
        detail = _(
            "This file has more than %(count)d pages or pictures. "
            "Send a photo or a copy of only the pages that you need."
        )
        raise TooLarge("too_many_pages", detail % {"count": MAX_PAGES_AT_ONCE})
