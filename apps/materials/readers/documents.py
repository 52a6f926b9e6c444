"""Word, PowerPoint, OpenDocument and EPUB files and saved web pages, read with anydoc."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import anydoc

from apps.materials.readers import marks, web
from apps.materials.readers.markdown import Writer
from apps.materials.readers.office import Office
from apps.materials.readers.pages import (
    DECORATION_PAGES,
    MAX_PAGES,
    MAX_UNPACKED_BYTES,
    PICTURE_MARK,
    Page,
    pages_of_text,
)
from apps.materials.splitting import pieces_of_page
from apps.vision.unreadable import Unreadable

_PACKAGES = ("docx", "pptx", "odt", "odp", "epub")
_MAX_MEMBERS = 20_000
_CHAPTERS = (".xhtml", ".html", ".htm")
_MEDIA = re.compile(r"\.(png|jpe?g|gif|webp|bmp|tiff?|[ew]mf|mp[34]|m4[av]|wav|mov|[ot]tf|woff2?)$")
_PLACEHOLDER = re.compile(re.escape(PICTURE_MARK) + r"(?: (\d+))?[^\]]*\]")
_WORTH_OF_A_PICTURE = 600  # characters; a page with less text for each is mostly pictures
_MAX_PICTURES = 8  # of one page, for a model
_OLE = b"\xd0\xcf\x11\xe0"


def kind_of(path: str) -> str:
    """Which package it is. Refuses, before unpacking anything, one that is past the limits."""
    content = Path(path).read_bytes()
    if content.startswith(_OLE):
        is_locked = "EncryptedPackage".encode("utf-16-le") in content
        raise Unreadable("locked" if is_locked else "unsupported")
    with _refusing(), zipfile.ZipFile(path) as package:
        _require_small(package)
        kind = anydoc.format_from_bytes(content)
        if kind not in _PACKAGES:
            raise Unreadable("unsupported")
        if _is_locked(package):
            raise Unreadable("locked")
    return kind


def read(path: str, kind: str) -> list[Page]:
    with _refusing():
        if kind not in _PACKAGES:
            chapter = {"page.xhtml": web.page_as_xhtml(Path(path).read_bytes())}
            content = _zipped(iter((web.EPUB_FRAME | chapter).items()))
            return _pages(Writer(anydoc.to_document(content, "epub")).text())
        with zipfile.ZipFile(path) as package:
            _require_small(package)
            document = anydoc.to_document(_zipped(_marked(package, kind)), kind)  # type: ignore[arg-type]
            pages = _pages(Writer(document).text())
            _note_pictures(pages, package, [asset.origin_part for asset in document.assets])
            return pages


def _require_small(package: zipfile.ZipFile) -> None:
    """`zipfile` never unpacks more of a member than its stated size."""
    members = package.infolist()
    if len(members) > _MAX_MEMBERS or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
        raise Unreadable("unpacks_too_large")


def _is_locked(package: zipfile.ZipFile) -> bool:
    names = package.namelist()
    if "META-INF/encryption.xml" in names:  # an open EPUB may list its fonts there
        return bool(re.search(rb'URI="[^"]+\.x?html?"', package.read("META-INF/encryption.xml")))
    manifest = "META-INF/manifest.xml"
    return manifest in names and b"encryption-data" in package.read(manifest)


def _marked(package: zipfile.ZipFile, kind: str) -> Iterator[tuple[str, str | bytes]]:
    office = Office(package)
    for name in dict.fromkeys(package.namelist()):
        if _MEDIA.search(name.lower()):
            yield name, name  # only its name is needed
        elif kind == "epub" and name.lower().endswith(_CHAPTERS):
            yield name, web.chapter_as_xhtml(package.read(name))
        elif kind != "epub" and (edit := office.editor(name)):
            yield name, edit(package.read(name).decode("utf-8-sig"))
        else:
            yield name, package.read(name)


def _zipped(members: Iterator[tuple[str, str | bytes]]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        for name, content in members:
            package.writestr(name, content)
    return file.getvalue()


def _pages(text: str) -> list[Page]:
    """A slide is a page. Other documents are cut into pages of about a printed one's length."""
    if slides := text.split(marks.SLIDE)[1:]:
        if len(slides) > MAX_PAGES:
            raise Unreadable("too_many_slides")
        return [Page(n, list(pieces_of_page(n, slide))) for n, slide in enumerate(slides, 1)]
    return pages_of_text(text.replace("\f", "\n"))


def _note_pictures(pages: list[Page], package: zipfile.ZipFile, assets: list[str]) -> None:
    named = {
        page.number: dict.fromkeys(
            assets[int(n) - 1]
            for n in _PLACEHOLDER.findall(page.text)
            if n and int(n) <= len(assets)
        )
        for page in pages
    }
    uses = Counter(name for names in named.values() for name in names)
    sizes = {name: _size(package, name) for name in uses}
    for page in pages:
        names = [name for name in named[page.number] if uses[name] < DECORATION_PAGES]
        # Formulas of the old equation editors are drawings that nothing here can open.
        page.unreliable = any(sizes[name] is None for name in names)
        large = [name for name in names if (size := sizes[name]) and size[0] * size[1] > 20_000]
        page.pictures = large[:_MAX_PICTURES]
        words = _PLACEHOLDER.sub("", page.text)
        page.mostly_pictures = len(words) < _WORTH_OF_A_PICTURE * len(large)


def _size(package: zipfile.ZipFile, name: str) -> tuple[int, int] | None:
    from PIL import Image

    try:
        with Image.open(package.open(name), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
            return image.size
    except (KeyError, OSError, Image.DecompressionBombError):
        return None


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except anydoc.EncryptedError:
        raise Unreadable("locked") from None
    except (anydoc.ResourceLimitError, RecursionError):
        raise Unreadable("too_complex") from None
    except (anydoc.ConvertError, zipfile.BadZipFile, zlib.error, EOFError, UnicodeError):
        raise Unreadable("damaged") from None
    except RuntimeError:  # from zipfile: a password, or a packing that it lacks
        raise Unreadable("unsupported") from None
