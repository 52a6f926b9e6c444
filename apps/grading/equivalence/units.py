"""Units: reading their names in three languages, and converting between them exactly."""

import re
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from apps.core.text import strip_accents
from apps.grading.equivalence.unit_names import CURRENCIES, PREFIXES, UNITS

Unit = tuple[tuple[str, int], ...]  # names with their powers; empty for a plain number

PERCENT: Unit = (("percent", 1),)
MAX_FACTORS = 4
_FACTOR = re.compile(r"(/?) ?([^\W\d_]+|°[CFcf]?|[%‰])(?:\^?(-?[1-4]))?[ *]*")
_PHRASES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^(per cent|por ciento)$", "%"),
        (r"^(°|degrees?|grados?|grad) ?(?=[cf]$)", "°"),
        (r"^(°|degrees?|grados?|grad) ?(?=[cf]\w|k)", ""),
        (r" (per|por|pro) ", "/"),
        (r"\b(?:square |sq |quadrat)(\w+)|\b(\w+) (?:squared|cuadrados?)", r"\1\2^2"),
        (r"\b(?:cubic |kubik)(\w+)|\b(\w+) (?:cubed|c[uú]bicos?)", r"\1\2^3"),
    )
]


def readings(text: str) -> list[Unit]:
    """Each unit that the text may name: one for `mW`, two for `mw`, none for `apples`."""
    if not text:
        return [()]
    for pattern, replacement in _PHRASES:
        text = pattern.sub(replacement, text)
    factors = list(_FACTOR.finditer(text))
    if len(factors) > MAX_FACTORS or "".join(factor[0] for factor in factors) != text:
        return []
    choices, sign = [], 1
    for factor in factors:
        sign = -1 if factor[1] else sign  # J/kg K divides by both
        choices.append([(name, sign * int(factor[3] or 1)) for name in _names(factor[2])])
    return [tuple(sorted(unit)) for unit in product(*choices)]


def label(text: str) -> str:
    """What is counted, when that is no unit: `apples`, or a currency by its sign."""
    word = text.casefold()
    return next((CURRENCIES[stem] for stem in _stems(word) if stem in CURRENCIES), word)


def is_currency(text: str) -> bool:
    return label(text) in ("$", "€", "£")


def count_the_same(one: str, other: str) -> bool:
    """`$` may be pesos or dollars, but those two are not each other."""
    are_pesos = {"peso" in _stems(text) for text in (one, other) if text != "$"}
    return label(one) == label(other) and len(are_pesos) < 2


def convert(value: Fraction, unit: Unit, target: Unit) -> Fraction | None:
    """None if they measure different things. The first use loads Pint: not on the event loop."""
    if unit == target:
        return value
    if {unit, target} == {(), PERCENT}:
        return value / 100 if unit else value * 100
    from pint import PintError

    try:
        quantity = _registry().Quantity(value, _in_pint(unit))
        return Fraction(quantity.to(_in_pint(target)).magnitude)
    except PintError:
        return None


def _names(spelling: str) -> list[str]:
    """Case matters where it tells two units apart, and nowhere else."""
    symbols, words = _vocabulary()
    if spelling in symbols:
        return symbols[spelling]
    for stem in _stems(spelling):
        if stem in words:
            return [words[stem]]
    alike = (names for symbol, names in symbols.items() if symbol.lower() == spelling.lower())
    return sorted({name for names in alike for name in names})


def _stems(word: str) -> list[str]:
    bare = strip_accents(word.lower())
    return [bare.removesuffix(ending) for ending in ("", "s", "es", "n", "e", "en")]


@cache
def _vocabulary() -> tuple[dict[str, list[str]], dict[str, str]]:
    symbols = defaultdict(list)
    words: dict[str, str] = {}
    for name, (signs, in_use, spellings) in UNITS.items():
        prefixes = {"": ([""], [""])} | {
            prefix: (short.split(), long.split())
            for prefix, (short, long) in PREFIXES.items()
            if short[0] in in_use
        }
        for prefix, (short, long) in prefixes.items():
            for start, sign in product(short, signs.split()):
                symbols[start + sign].append(prefix + name)
            words |= {a + b: prefix + name for a, b in product(long, spellings.split())}
    return dict(symbols), words


def _in_pint(unit: Unit) -> Any:
    registry = _registry()
    powers: dict[str, int] = defaultdict(int)
    for name, power in unit:
        powers[registry.get_name(name)] += power
    return registry.UnitsContainer({name: power for name, power in powers.items() if power})


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
