"""Numbers, months and weekdays as people write them in Spanish, English and German."""

import re
from collections.abc import Iterable

from apps.core.choices import Language
from apps.core.number_words import number_words
from apps.core.text import fold_in_place


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


def value_of(written: str) -> int:
    """Of digits, or of what `SPELLED` matches: "mil quinientos", "funfundzwanzig"."""
    if written.isdecimal():
        return int(written)
    total = group = 0
    for value in (_VALUES[word] for word in re.findall(_WORD, written)):
        if value >= 1000:
            total, group = total + (group or 1) * value, 0
        else:
            group = (group or 1) * 100 if value == 100 else group + value
    return total + group


def _numbered(*languages: str, step: int = 1) -> dict[str, int]:
    return {
        word.replace("_", " "): number * step
        for words in languages
        for number, spellings in enumerate(words.split(), 1)
        for word in spellings.split("/")
    }


_BELOW_A_HUNDRED = {
    fold_in_place(word): value
    for lang in Language.values
    for word, value in number_words(lang).items()
    if 0 < value < 100
} | {"una": 1, "ein": 1, "dreissig": 30}
NUMBERS = {word: value for word, value in _BELOW_A_HUNDRED.items() if value <= 31}
_VALUES = {
    **_BELOW_A_HUNDRED,
    **dict.fromkeys(["ciento", "hundred", "hundert"], 100),
    **_numbered(
        """cien doscientos trescientos cuatrocientos quinientos seiscientos setecientos
        ochocientos novecientos mil/thousand/tausend""",
        step=100,
    ),
    **dict.fromkeys(["millon", "millones", "million", "millionen"], 1_000_000),
}
_WORD = any_of(_VALUES)
SPELLED = rf"{_WORD}(?:(?:[ -]| y | and |und)?{_WORD}){{0,7}}\b"
MONTHS = _numbered(
    """enero/ene febrero marzo abril/abr mayo junio julio agosto/ago septiembre/setiembre
    octubre noviembre diciembre/dic""",
    """january/jan february/feb march/mar april/apr may june/jun july/jul august/aug
    september/sep/sept october/oct november/nov december/dec""",
    "januar februar marz april mai juni juli august september oktober/okt november dezember/dez",
)
WEEKDAYS = _numbered(
    "lunes martes miercoles jueves viernes sabado domingo",
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag/sonnabend sonntag",
)
