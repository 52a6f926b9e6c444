"""Regular expressions that ignore case and accents, alike in Python, SQLite and PostgreSQL.

Neither database folds accents without an extension, so each letter becomes the class of all its
forms, and the stored text is matched as it is.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import chain

from apps.core.text import fold

MAX_WORDS = 8
_MARKS = "[\u0300-\u036f\xad]*"  # accents stored apart from their letter, and soft hyphens
_PUNCTUATION_AT_ENDS = re.compile(r"""^["'“”„«»¿¡]+|["'“”„«»?!,;:.]+$""")


def patterns_for(query: str) -> list[str]:
    """One for each word, the longest first: it is the likeliest to rule a text out."""
    words = unicodedata.normalize("NFC", query).split()
    words = [_PUNCTUATION_AT_ENDS.sub("", word) or word for word in words if fold(word).strip()]
    return [_pattern(word) for word in sorted(dict.fromkeys(words), key=len)[::-1][:MAX_WORDS]]


def _pattern(word: str) -> str:
    return "".join(_any_form(unit) for unit in re.findall("[sS]{2}|.", word) if fold(unit))


def _any_form(unit: str) -> str:
    key = _key(unit)
    forms = "".join(map(re.escape, sorted({*_forms().get(key, ()), *[unit] * (len(unit) == 1)})))
    if len(key) == 1:
        return f"[{forms}{re.escape(key)}]{_MARKS}"
    return f"(?:[{forms}]{_MARKS}|{''.join(map(_any_form, key))})"  # such as ß and ss


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", fold(text))  # Korean and Japanese stay whole syllables


@cache
def _forms() -> dict[str, list[str]]:
    """The characters of the alphabets, and their full-width forms, by what they fold to."""
    forms = defaultdict(list)
    for character in map(chr, chain(range(0x21, 0x2100), range(0xFF01, 0xFF5F))):
        forms[_key(character)].append(character)
    return dict(forms)
