"""Numbers as people write them: 1,500 and 1.500, 3/4, 1 1/2, 3 × 10^8, twenty-one."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from apps.core.number_words import spelled_out

DIGITS = r"(?:[1-9][0-9]{0,2}(?:[ '][0-9]{3}(?![0-9]))+|[0-9]+|(?=[.,][0-9]))(?:[.,][0-9]+)*"
NUMBER = re.compile(
    rf"""(?P<sign>[-+]?)\ ?(?:
        (?:(?P<whole>[0-9]+)\ )?(?P<top>[0-9]+)\ ?/\ ?(?P<bottom>[0-9]+)(?![.,]?[0-9])
      | (?P<digits>{DIGITS})
        (?:(?:[eE]|\ ?[x*]\ ?10\ ?(?:\^|\*\*)\ ?(?P<bracket>\()?)
           (?P<exponent>[-+]?[0-9]{{1,2}})(?![0-9])(?(bracket)\)))?
    )""",
    re.VERBOSE,
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\1[0-9]{3})*")


class Form(Enum):
    DECIMAL = auto()
    FRACTION = auto()
    UNREDUCED = auto()
    MIXED = auto()
    SCIENTIFIC = auto()
    WORDS = auto()
    IN_PARTS = auto()  # 1 h 30 min


@dataclass(frozen=True)
class Number:
    value: Fraction
    form: Form
    last_place: Fraction = Fraction(0)  # how coarse it is, if it may have been rounded

    @property
    def has_trailing_zero(self) -> bool:
        """As in 3.10 or 5.0, where the zero may be a precision or part of a name."""
        return 0 < self.last_place < 1 and self.value % (10 * self.last_place) == 0


def decimal_marks(lang: str) -> str:
    """What the mark in `1,500` or `1.500` may be. Spanish-speaking countries differ."""
    return {"en": ".", "de": ","}.get(lang, ".,")


def decimal(digits: str, mark: str) -> Number | None:
    """`mark` settles only what the digits leave open: `3.14` and `3,14` are the same anywhere."""
    whole, places = digits, ""
    grouped = _GROUPED.fullmatch(digits)
    if not grouped or (grouped[1] == mark and digits.count(mark) == 1):
        cut = max(digits.rfind("."), digits.rfind(","))
        if cut >= 0:
            whole, places = digits[:cut], digits[cut + 1 :]
            if digits[cut] in whole:
                return None
    if _GROUPED.fullmatch(whole):
        whole = re.sub("[^0-9]", "", whole)
    if not (whole + places).isdigit():
        return None
    last_place = Fraction(1, 10 ** len(places))
    value = int(whole + places) * last_place
    if not places:
        zeros = len(whole) - len(whole.rstrip("0"))
        last_place = Fraction(10**zeros if zeros > 1 and value >= 1000 else 1)
    return Number(value, Form.DECIMAL, last_place)


def leading_number(text: str, mark: str, lang: str) -> tuple[Number, str] | None:
    """The number that the text starts with, and the rest of the text."""
    if (value := spelled_out(text, lang)) is not None:
        return Number(Fraction(value), Form.WORDS), ""
    found = NUMBER.match(text)
    number = found and (_fraction(found) if found["top"] else _scaled(found, mark))
    if not found or not number:
        return None
    value_with_sign = -number.value if found["sign"] == "-" else number.value
    return Number(value_with_sign, number.form, number.last_place), text[found.end() :].strip()


def _fraction(found: re.Match[str]) -> Number | None:
    top, bottom = int(found["top"]), int(found["bottom"])
    if not bottom:
        return None
    value = Fraction(top, bottom)
    if found["whole"]:
        form = Form.MIXED if value.denominator == bottom else Form.UNREDUCED
        return Number(int(found["whole"]) + value, form) if value < 1 else None
    return Number(value, Form.FRACTION if value.denominator == bottom > 1 else Form.UNREDUCED)


def _scaled(found: re.Match[str], mark: str) -> Number | None:
    number = decimal(found["digits"], mark)
    if not number or not found["exponent"]:
        return number
    scale = Fraction(10) ** int(found["exponent"])
    form = Form.SCIENTIFIC if 1 <= number.value < 10 else Form.UNREDUCED
    return Number(number.value * scale, form, number.last_place * scale)
