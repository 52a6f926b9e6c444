"""A CSV or xlsx file as tables of text."""

import csv
import io
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import MB, too_large
from apps.core.text import decode_csv

MAX_BYTES = 2 * MB
MAX_ROWS = 5000
_MAX_UNPACKED = 20 * MB
_MAX_COLUMNS = 40
_MAX_SHEETS = 10
_MAX_LINES = 50_000  # a spreadsheet may save thousands of formatted, empty rows
_END = "\ufdd0"  # never in a text, so a last line of it shows whether a quote was left open


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    sheet: str = ""
    has_open_quote: bool = False  # its last row has swallowed all that came after it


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
        yield Table(rows, has_open_quote=last != [_END])


def _sheets(content: bytes) -> Iterator[Table]:
    from openpyxl import load_workbook

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            > _MAX_UNPACKED
        ):
            raise _too_long()
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in [s for s in book.worksheets if s.sheet_state == "visible"][:_MAX_SHEETS]:
            sheet.reset_dimensions()  # some programs record the wrong size
            yield Table(_rows(sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True)), sheet.title)
    except AppError:
        raise
    except Exception:  # openpyxl lets out whatever its zip and XML readers raise
        raise _unreadable() from None


def _rows(rows: Iterable[Iterable[object]]) -> list[list[str]]:
    table: list[list[str]] = []
    filled = 0
    for number, row in enumerate(rows):
        cells = [_text(cell) for cell in islice(row, _MAX_COLUMNS)]
        filled += any(cells)
        if number > _MAX_LINES or filled > MAX_ROWS + 20:
            raise _too_long()
        table.append(cells if any(cells) else [])
    return table


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = "" if cell is None else str(cell).replace("\0", "").strip()
    return unicodedata.normalize("NFC", text)


def _unreadable() -> AppError:
    detail = _("This file cannot be read as a list. Save it again as .xlsx or as “CSV UTF-8”.")
    return AppError("unreadable_list", detail)


def _too_long() -> AppError:
    detail = _(
        "This list is too long: the limit is %(count)d rows. Remove the rows you don't need."
    )
    return AppError("too_many_rows", detail % {"count": MAX_ROWS})
