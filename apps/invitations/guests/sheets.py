"""A CSV file or a workbook as tables of text."""

import csv
import io
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import KB, MB, too_large
from apps.core.text import decode_csv
from apps.vision.sandbox import sandbox
from apps.vision.unreadable import Unreadable

MAX_BYTES = 2 * MB
MAX_ROWS = 5000
_ROWS_OF_HEADINGS = 20  # titles, headings and totals
_MAX_COLUMNS = 40
_MAX_UNPACKED = 20 * MB
_SECONDS = 5
_ZIP = b"PK\x03\x04"
_MAX_LINES = 50_000  # a spreadsheet may save thousands of formatted, empty rows
_END = "\ufdd0"  # never in a text, so a last line of it shows whether a quote was left open


class Table:
    """Rows of text, made from their source only as far as somebody asks for them."""

    def __init__(
        self,
        source: Iterable[list[str]],
        sheet: str = "",
        has_open_quote: bool = False,
        is_typed: bool = False,
    ) -> None:
        self.sheet = sheet
        self.has_open_quote = has_open_quote  # its last row has swallowed all that came after it
        self.is_typed = is_typed  # split at commas that each have a space after them, as in prose
        self._source = iter(source)
        self._read: list[list[str]] = []
        self._filled: list[int] = []  # the numbers of the rows read that are not empty

    @property
    def rows(self) -> list[list[str]]:
        return self.top(_MAX_LINES)

    def top(self, filled: int) -> list[list[str]]:
        """The rows from the first, until this many are not empty."""
        while len(self._filled) < filled and (row := next(self._source, None)) is not None:
            self._read.append(row)
            if row:
                self._filled.append(len(self._read))
        return self._read[: self._filled[filled - 1] if filled <= len(self._filled) else None]


def content_of(file: IO[bytes]) -> bytes:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    return content


def is_short(content: bytes) -> bool:
    """Whether it holds no more than about 1,500 guests, judged without reading it."""
    return _unpacked(content) <= 400 * KB if content.startswith(_ZIP) else len(content) <= 64 * KB


def tables_in(file: IO[bytes]) -> Iterator[Table]:
    """Each way to read the file: a workbook's sheets, or the text split at each separator."""
    content = content_of(file)
    return _sheets(content) if content.startswith(_ZIP) else _separated(content)


def _separated(content: bytes) -> Iterator[Table]:
    text = decode_csv(content, "encoding")
    for separator in [mark for mark in ",;\t|" if mark in text] or [","]:
        lines = io.StringIO(f"{text}\n{_END}", newline="")
        try:
            *rows, last = _rows(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            raise _unreadable() from None
        is_typed = separator == "," and text.count(",") == text.count(", ")
        yield Table(rows, has_open_quote=last != [_END], is_typed=is_typed)


def _sheets(content: bytes) -> Iterator[Table]:
    if _unpacked(content) > _MAX_UNPACKED:
        raise _too_long()
    reader = "apps.invitations.guests.workbook_child:visible_sheets"
    try:
        with sandbox() as child:
            sheets = child.call(reader, content, _MAX_LINES + 1, _MAX_COLUMNS, seconds=_SECONDS)
    except Unreadable as error:
        raise (_too_spread_out() if error.cause == "too_complex" else _unreadable()) from None
    return (Table(_rows(cells), _text(name)) for name, cells in sheets.items())


def _unpacked(content: bytes) -> int:
    try:
        return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise _unreadable() from None


def check_rows(filled: int, sheets: int = 1) -> None:
    if filled > MAX_ROWS + _ROWS_OF_HEADINGS * sheets:
        raise _too_long()


def _rows(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    filled = 0
    for number, row in enumerate(rows):
        cells = ["" if cell == "" else _text(cell) for cell in islice(row, _MAX_COLUMNS)]
        filled += any(cells)
        check_rows(filled)
        if number >= _MAX_LINES:
            raise _too_long()
        yield cells if any(cells) else []


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return unicodedata.normalize("NFC", str(cell).replace("\0", "").strip())


def _unreadable() -> AppError:
    detail = _("This file cannot be read as a list. Save it again as .xlsx or as “CSV UTF-8”.")
    return AppError("unreadable_list", detail)


def _too_long() -> AppError:
    detail = _(
        "This list is too long: the limit is %(count)d rows. Remove the rows you don't need."
    )
    return AppError("too_many_rows", detail % {"count": MAX_ROWS})


def _too_spread_out() -> AppError:
    detail = _(
        "This workbook is too complex, or has cells very far below or to the right of the list. "
        "Copy the list into a new workbook."
    )
    return AppError("unreadable_list", detail)
