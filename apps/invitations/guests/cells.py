"""What one cell of a guest list says, as people type it."""

import re

from apps.core.text import fold_in_place
from apps.invitations.numerals import NUMBERS

_MAX_LENGTH = 60
_WORDS = NUMBERS | {"un": 1, "eine": 1, "pareja": 2, "matrimonio": 2, "couple": 2, "paar": 2}
_PEOPLE = (
    r"(?:adult\w*|nin[oa]s?|menor(?:es)?|bebes?|hij[oa]s?|person\w*|pases?|acompanantes?|people"
    r"|child(?:ren)?|kids?|bab(?:y|ys|ies)|guests?|erw\w*|kind(?:er)?|begleit\w*)\b\.?"
)
_AND = re.compile(rf" ?[+&] ?| (?:y|mas|and|plus|und) |(?<=[a-z.]),? (?=\d+ ?{_PEOPLE})")
_YES = re.compile(r"si|yes|y|ja|x|true|verdadero|wahr|[✓✔]")
_NO = re.compile(r"no|n|nein|ningun[oa]|keine?|false|falso|falsch|sol[oa]")
_NO_PHONE = re.compile(r"@|://|^\d{4}-\d\d-\d\d\b|^\d\d?[/.-]\d\d?[/.-]\d{4}\b")
_ONE_NAME = re.compile(r"(?!no |not |por |tal |sin )[a-z]+(?: [a-z]+){1,2}")


def count_in(cell: str) -> int | None:
    """Reads "4", "4.0", "4 pases", "cuatro" and "2 + 1 niño", but not "2 o 3"."""
    words = fold_in_place(cell[:_MAX_LENGTH])
    if re.fullmatch(r"[0-9](\.[0-9]+)?e\+?0?[01]", words) and float(words).is_integer():
        return int(float(words))
    if number := re.fullmatch(r"(?:x ?)?([-+]?[0-9]{1,6})(?:[.,]0{1,2})?(?: ?[a-z]+\.?)?", words):
        return int(number[1])
    parts = [re.sub(rf" ?{_PEOPLE}$", "", part) for part in _AND.split(words)]
    counts = [int(part) if re.fullmatch("[0-9]{1,2}", part) else _WORDS.get(part) for part in parts]
    return None if None in counts else sum(filter(None, counts))


def companions_in(cell: str) -> int | None:
    """A count, a yes or a no, or the companion's name."""
    words = fold_in_place(cell[:_MAX_LENGTH])
    if (count := count_in(cell)) is not None:
        return count
    if _NO.fullmatch(words):
        return 0
    return 1 if _YES.fullmatch(words) or (_ONE_NAME.fullmatch(words) and cell.istitle()) else None


def may_be_phone(cell: str) -> bool:
    return (
        not _NO_PHONE.search(cell[:_MAX_LENGTH])
        and sum(map(str.isdecimal, cell[:_MAX_LENGTH])) >= 7
    )


def phones_in(cell: str) -> list[str]:
    """The whole cell, then each of its parts: "55 1234 5678 (casa) / 33 1234 5678"."""
    cell = cell[:_MAX_LENGTH]
    if re.fullmatch(r"\d{1,3}(,\d{3})+", cell):  # formatted as a quantity
        return [cell.replace(",", "")]
    return [cell, *re.split(r"[/;\n]|, |\(?[^\W\d]{3,}\)?| [oy] | or ", cell)]


def email_in(cell: str) -> str:
    """Also from "Ana <ana@example.com>", and the first of "a@example.com; b@example.com"."""
    cell = cell.removeprefix("mailto:")
    if named := re.search(r"<([^<>]*)>$", cell):
        return named[1]
    parts = re.split(r"[\s;,/]+", cell)
    return parts[0] if all("@" in part for part in parts) else cell
