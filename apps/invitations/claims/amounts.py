"""Sums of money and percentages."""

import re
from decimal import Decimal

from apps.invitations.claims.patterns import NO_NOUN, Match, Pattern, Readings
from apps.invitations.numerals import SPELLED, value_of

_CODES = "cad|aud|nzd|ars|clp|cop|gtq|brl|jpy|cny|inr|sek|nok|dkk|pln|czk"
_UNITS = {
    "peso": r"\$|pesos|pesitos|peso|mxn|m\.n\.|[vb]aros",
    "dollar": r"\$|dolar(?:es)?|(?:us )?dollars?|usd|bucks?|dll?s",
    "euro": r"€|euros?|euronen|eur",
    "pound": r"£|pounds?|gbp|quid|libras|pfund",
    "franc": r"chf|s?fr\.|franken|francs?|francos|stutz",
    "percent": r"%|por ciento|percent|per cent|prozent",
    "other": rf"[¥₹]|{_CODES}|yen|quetzales|centavos|rappen",
}
_UNIT = f"(?P<unit>{'|'.join(_UNITS.values())})(?![a-z])"
_SIGN = rf"(?P<unit>[$€£¥₹]|\b(?:mxn|usd|eur|gbp|chf|s?fr\.|{_CODES}))"
_FIGURE = r"(?P<sum>\d{1,30}(?:[.,]\d{1,3}|\s\d{3}\b){0,4})(?P<thousands>k\b| mil\b)?"
_WORDS = rf"\b(?P<sum>{SPELLED})"
_PRICE = (
    r"\b(?:cuestan?|costo|precio|cuota|cooperacion|aportacion|cover(?=:| de| is)|costs?|price|fee"
    r"|admission|kostet|kosten|preis|eintritt|\w*beitrag)"
    r"(?: (?:es|de|is|of|ist|von|betragt)){0,2}:? "
)
_EACH = r"(?= (?:por (?:persona|cabeza)|c/u|per (?:person|head)|a head|pro (?:person|kopf|nase))\b)"


def _value(match: Match) -> Decimal:
    if not match["sum"][0].isdecimal():
        return Decimal(value_of(match["sum"]))
    whole, *cents = re.split(r"[.,](?=\d\d?$)", match["sum"])
    value = Decimal(".".join([re.sub(r"\D", "", whole), *cents]))
    return value * 1000 if match["thousands"] else value


def _amount(match: Match) -> Readings:
    units = [name for name, spellings in _UNITS.items() if re.fullmatch(spellings, match["unit"])]
    return {("amount", _value(match), name) for name in units}


def _price(match: Match) -> Readings:
    """In whichever currency. A very small number is a count: "it costs one smile"."""
    value = _value(match)
    return {("amount", value, name) for name in _UNITS if name != "percent" and value >= 5}


PATTERNS: list[Pattern] = [
    (rf"(?<![\d.,]){_FIGURE}(?:[.,][-–])? ?{_UNIT}", _amount),
    (rf"{_SIGN} ?{_FIGURE}", _amount),
    (rf"(?<!like a ){_WORDS}(?: de)? {_UNIT}", _amount),  # but one may look like a million bucks
    # Money only after digits: "mil soles" shine, and "our two cents" are an opinion.
    (rf"\b{_FIGURE} (?:cents?|grand|soles|lucas|mause)\b", _price),
    (rf"{_PRICE}(?P<it>{_FIGURE}){NO_NOUN}", _price),
    (rf"{_PRICE}(?P<it>{_WORDS}){NO_NOUN}", _price),
    (rf"\b{_FIGURE}{_EACH}", _price),
    (r"\b(?:fiver|tenner|fuffi|hunni|a (?:dollar|buck|euro))\b", lambda m: {("amount", m[0])}),
]
