"""The whole numbers up to a hundred, and a thousand, in English, Spanish and German words."""

import re
from functools import cache

from apps.core.text import fold

_SMALL = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce"
    " quince dieciséis diecisiete dieciocho diecinueve",
    "de": "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn"
    " fünfzehn sechzehn siebzehn achtzehn neunzehn",
}
_TENS = {
    "en": "twenty thirty forty fifty sixty seventy eighty ninety",
    "es": "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
    "de": "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
}
_ROUND = {
    "en": {"a hundred": 100, "one hundred": 100, "a thousand": 1000, "one thousand": 1000},
    "es": {"cien": 100, "mil": 1000},
    "de": {"hundert": 100, "einhundert": 100, "tausend": 1000, "eintausend": 1000},
}


def spelled_out(text: str, lang: str) -> int | None:
    return _values(lang).get(_key(text)) if lang in _SMALL else None


@cache
def _values(lang: str) -> dict[str, int]:
    return {_key(word): value for word, value in number_words(lang).items()}


def number_words(lang: str) -> dict[str, int]:
    small = _SMALL[lang].split()
    values = {word: value for value, word in enumerate(small)} | _ROUND[lang]
    for tens, word in enumerate(_TENS[lang].split(), start=2):
        values[word] = 10 * tens
        values |= {_joined(word, small[ones], lang): 10 * tens + ones for ones in range(1, 10)}
    return values


def _joined(tens: str, ones: str, lang: str) -> str:
    if lang == "de":
        return f"{'ein' if ones == 'eins' else ones}und{tens}"
    if lang == "es":
        return f"veinti{ones}" if tens == "veinte" else f"{tens} y {ones}"
    return f"{tens} {ones}"


def _key(text: str) -> str:
    return re.sub(r"(?<=[a-z])[- ]", "", fold(text))
