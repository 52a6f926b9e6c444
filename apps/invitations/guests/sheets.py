"""A CSV or xlsx file as tables of text."""

import csv
import io
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import MB, too_large
from apps.core.text import decode_csv

MAX_BYTES = 2 * MB
MAX_ROWS = 5000
_ROWS_OF_HEADINGS = 20  # titles, headings and totals
_MAX_UNPACKED = 20 * MB
_MAX_COLUMNS = 40
_MAX_SHEETS = 10
_MAX_LINES = 50_000  # a spreadsheet may save thousands of formatted, empty rows
_END = "\ufdd0"  # never in a text, so a last line of it shows whether a quote was left open


class Table:
    """Rows of text, read from their source only as far as somebody asks for them."""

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


def tables_in(file: IO[bytes]) -> Iterator[Table]:
    """Each way to read the file: a workbook's sheets, or the text split at each separator."""
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    return _sheets(content) if content.startswith(b"PK\x03\x04") else _separated(content)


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
    from openpyxl import load_workbook

    with _reading_workbook():
        parts = zipfile.ZipFile(io.BytesIO(content)).filelist
        if sum(part.file_size for part in parts) > _MAX_UNPACKED:
            raise _too_long()
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in [s for s in book.worksheets if s.sheet_state == "visible"][:_MAX_SHEETS]:
            sheet.reset_dimensions()  # some programs record the wrong size
            cells = sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True)
            yield Table(_sheet_rows(cells), sheet.title)


def _sheet_rows(cells: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    with _reading_workbook():
        yield from _rows(cells)


@contextmanager
def _reading_workbook() -> Iterator[None]:
    try:
        yield
    except AppError:
        raise
    except Exception:  # openpyxl lets out whatever its zip and XML readers raise
        raise _unreadable() from None


def check_rows(filled: int, sheets: int = 1) -> None:
    if filled > MAX_ROWS + _ROWS_OF_HEADINGS * sheets:
        raise _too_long()


def _rows(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    filled = 0
    for number, row in enumerate(rows):
        cells = ["" if cell is None else _text(cell) for cell in islice(row, _MAX_COLUMNS)]
        filled += any(cells)
        check_rows(filled)
        if number > _MAX_LINES:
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
