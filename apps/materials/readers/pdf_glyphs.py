"""Where the characters of a PDF's page stand."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw


@dataclass
class Run:
    """Characters `first` to `last` on one baseline, measured along their own direction."""

    first: int
    last: int
    left: float
    right: float
    baseline: float
    size: float  # of the first character
    last_size: float


class Glyphs:
    """`text[i]` is what PDFium's character i becomes. Edits keep the indices, for highlighting."""

    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._raw = handle = self._page.raw
        count = self._page.count_chars()
        whole = self._page.get_text_range()
        if len(whole) == count:
            self.text: list[str] = list(whole)
        else:
            codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
            self.text = [chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes]
        self.xs: list[float] = []
        self.ys: list[float] = []
        x, y = ctypes.c_double(), ctypes.c_double()
        origin, to_x, to_y = raw.FPDFText_GetCharOrigin, ctypes.pointer(x), ctypes.pointer(y)
        for index in range(count):  # the one call made for every character
            origin(handle, index, to_x, to_y)
            self.xs.append(x.value)
            self.ys.append(y.value)

    def box(self, index: int, loose: bool = True) -> tuple[float, float, float, float]:
        """Left, bottom, right, top: of its advance, or else of its ink."""
        return self._page.get_charbox(index, loose)

    def size(self, index: int) -> float:
        return self._frame(index)[0]

    def font(self, index: int) -> str:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        return name.value.decode("latin-1")

    def is_generated(self, index: int) -> bool:
        """Whether it is a space or line break that PDFium inferred."""
        return raw.FPDFText_IsGenerated(self._raw, index) == 1

    def is_invisible(self, index: int) -> bool:
        owner = raw.FPDFText_GetTextObject(self._raw, index)
        return raw.FPDFTextObj_GetTextRenderMode(owner) == raw.FPDF_TEXTRENDERMODE_INVISIBLE

    def runs(self) -> list[Run]:
        runs, first, last = [], -1, -1
        line: list[float] = []
        for index, letter in enumerate(self.text):
            if not letter or letter.isspace():
                continue
            if not line or abs(line[index] - line[first]) > 0.2:
                if line:
                    runs.append(self._run(first, last))
                _size, cos, sin = self._frame(index)
                first, line = index, self.xs if abs(sin) > abs(cos) else self.ys
            last = index
        return [*runs, self._run(first, last)] if line else []

    def _run(self, first: int, last: int) -> Run:
        size, cos, sin = self._frame(first)
        x, y = self.xs[first], self.ys[first]
        left, bottom, right, top = self.box(last)
        end = max(cos * left, cos * right) + max(sin * bottom, sin * top)
        return Run(first, last, cos * x + sin * y, end, cos * y - sin * x, size, self.size(last))

    def _frame(self, index: int) -> tuple[float, float, float]:
        """Its size on the page, and the cosine and sine of its direction."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        stretch = math.hypot(matrix.a, matrix.b) or 1
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / stretch
        size = abs(raw.FPDFText_GetFontSize(self._raw, index)) * height
        return size or 1, matrix.a / stretch, matrix.b / stretch
