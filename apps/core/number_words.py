"""Whole numbers in words, by the Unicode CLDR's rules."""

import re
from contextlib import suppress
from functools import cache

from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

from apps.core.text import fold

MAX_DIGITS = 12


def spelled_out(text: str, lang: str) -> int | None:
    """The value of one of `number_words`, in any case and with or without accents and hyphens."""
    return _values(lang).get(_key(text))


def number_words(lang: str) -> dict[str, int]:
    """The numbers up to a hundred, and a thousand, as they are said in counting."""
    engine = _engine(lang)
    if not engine:
        return {}
    counted = {engine.format_number(n).text.replace("-", " "): n for n in (*range(101), 1000)}
    return {form: n for text, n in counted.items() for form in _with_short_forms(text, n, lang)}


def spoken_forms(number: int, lang: str) -> set[str]:
    """Each way to say it: cardinal, ordinal and year, in every gender and case. Latin has none."""
    engine = _engine(lang)
    if not engine or number >= 10**MAX_DIGITS:
        return set()
    forms = set()
    for name, rules in engine.rulesets.items():
        if name.startswith("spellout") and not rules.is_private:
            with suppress(RbnfError, ValueError):  # not every set of rules covers every number
                forms.add(engine.format_number(number, ruleset_names=[name]).text)
    return {short for form in forms for short in _with_short_forms(form, number, lang)}


def _with_short_forms(text: str, number: int, lang: str) -> list[str]:
    """With "a hundred" for "one hundred", "hundert" for "einhundert", and the like."""
    digits = str(number)
    if digits[0] != "1" or len(digits) % 3 == 2 or number < 100:
        return [text]
    rests = [text.removeprefix(one).strip() for one in _ones(lang) if text.startswith(one)]
    if not rests:
        return [text]
    rest = min(rests, key=len)
    return [text, f"a {rest}" if lang == "en" else rest]


@cache
def _ones(lang: str) -> set[str]:
    return spoken_forms(1, lang)


@cache
def _engine(lang: str) -> RbnfEngine | None:
    is_known = lang in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(lang) if is_known else None


@cache
def _values(lang: str) -> dict[str, int]:
    return {_key(word): value for word, value in number_words(lang).items()}


def _key(text: str) -> str:
    return re.sub(r"(?<=[a-z])[- ]", "", fold(text))
