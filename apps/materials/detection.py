"""Telling a file's kind from its content, and refusing at once what cannot be read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from django.core.files import File
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.core.limits import KB, MB, too_large
from apps.materials.models import Kind
from apps.materials.readers.pages import MAX_PAGES
from apps.vision.intake import ACCEPT as IMAGES
from apps.vision.intake import as_jpeg, read_image
from apps.vision.pdf import SECONDS_A_PAGE, open_pdf
from apps.vision.sandbox import local_path, sandbox
from apps.vision.unreadable import Unreadable

MAX_BYTES = 100 * MB
MAX_TEXT_BYTES = 10 * MB
ACCEPT = f"{IMAGES},.pdf,.docx,.pptx,.ppsx,.odt,.odp,.epub,.html,.htm,.mhtml,.md,.markdown,.txt"
_TEXT_SUFFIXES = {".txt": Kind.TEXT, ".md": Kind.MARKDOWN, ".markdown": Kind.MARKDOWN}
_PACKAGE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HTML = re.compile(rb"<!doctype html|<html[\s>]", re.IGNORECASE)
_MHTML = re.compile(rb"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)


def checked(file: "File[bytes]") -> tuple[Kind, "File[bytes]"]:
    """The file's kind, and what to store: of a photo, a copy without its location or camera."""
    if file.size > MAX_BYTES:
        raise too_large(MAX_BYTES)
    suffix = PurePath(file.name or "").suffix.lower()
    file.seek(0)
    head = file.read(1 * KB)
    file.seek(0)
    if head.startswith(_PACKAGE_SIGNATURES):
        return _package_kind(file), file
    if head.startswith(b"%PDF-") or suffix == ".pdf":
        _require_pdf(file)
        return Kind.PDF, file
    if head.startswith(b"{\\rtf"):  # text to a computer, but its words are buried in commands
        raise _refusal("unsupported")
    is_text = b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    if is_text and suffix not in _TEXT_SUFFIXES:
        if _MHTML.search(head):
            return Kind.WEB_ARCHIVE, file
        if _HTML.search(head) or suffix in (".html", ".htm", ".xhtml"):
            return Kind.WEB_PAGE, file
    if is_text or suffix in _TEXT_SUFFIXES:
        _require_text(file)
        return _TEXT_SUFFIXES.get(suffix, Kind.TEXT), file
    try:
        return Kind.PHOTO, ContentFile(as_jpeg(read_image(file))[0])
    except AppError as error:
        if error.code != "not_an_image":
            raise
    raise _refusal("unsupported")


@contextmanager
def refusing_unreadable() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise _refusal(error.cause) from None


def _refusal(cause: str) -> AppError:
    if cause == "locked":
        detail = _("This file has a password or copy protection. Add a copy without it.")
        return AppError("locked_file", detail)
    if cause == "damaged":
        detail = _("This file is damaged or cut off. Download or save it again.")
        return AppError("damaged_file", detail)
    if cause == "unpacks_too_large":
        detail = _("This file unpacks to more than 300 MB or 20,000 parts. Add it in parts.")
        return TooLarge("too_large", detail)
    if cause == "too_many_slides":
        return TooLarge("too_many_pages", _("This file has over 2,000 slides. Add it in parts."))
    if cause == "too_complex":
        detail = _(
            "This file is too complex: the limit is one minute and 1 GB of memory. Add it in parts."
        )
        return TooLarge("too_complex", detail)
    detail = _(
        "Add a PDF, DOCX, PPTX, ODT, ODP or EPUB file, a saved web page, text or a photo. "
        "Other documents can be saved as PDF."
    )
    return AppError("unsupported_file", detail)


def _package_kind(file: "File[bytes]") -> Kind:
    with refusing_unreadable(), local_path(file) as path, sandbox() as child:
        function = "apps.materials.readers.documents:kind_of"
        return Kind(child.call(function, path, seconds=SECONDS_A_PAGE))


def _require_pdf(file: "File[bytes]") -> None:
    with open_pdf(file) as pdf:
        if pdf.page_count > MAX_PAGES:
            detail = _("This PDF has %(count)d pages, and the limit is 2,000. Add it in parts.")
            raise TooLarge("too_many_pages", detail % {"count": pdf.page_count})


def _require_text(file: "File[bytes]") -> None:
    if file.size > MAX_TEXT_BYTES:
        raise too_large(MAX_TEXT_BYTES)
    try:
        text = file.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        detail = _("This file is not UTF-8 text. Save it again as UTF-8, and add that copy.")
        raise AppError("not_utf8", detail)
    if not text.strip():
        raise AppError("empty_file", _("This file has no text in it."))
