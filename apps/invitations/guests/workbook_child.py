"""Reading a workbook's cells. This runs in the sandbox, so it imports nothing of Django.

Calamine holds a sheet as a full grid, so two cells in far corners can ask for gigabytes.
"""

import io
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from apps.vision.unreadable import Unreadable

MAX_SHEETS = 10


def visible_sheets(content: bytes, lines: int, columns: int) -> dict[str, list[list[Any]]]:
    """The top left corner of each sheet, by its name. An empty cell is ""."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
        return {name: _cells(book, name, lines, columns) for name in names[:MAX_SHEETS]}
    except (CalamineError, OSError) as error:
        raise Unreadable("too_complex" if "Cell limit" in str(error) else "damaged") from None


def _cells(book: CalamineWorkbook, name: str, lines: int, columns: int) -> list[list[Any]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return [
        [cell.value if isinstance(cell, CellError) else cell for cell in row[:columns]]
        for row in sheet.to_python(skip_empty_area=False, nrows=lines, preserve_errors=True)
    ]
