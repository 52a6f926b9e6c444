"""Comparing two numbers, each with or without a unit."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from apps.grading.equivalence import units
from apps.grading.equivalence.numerals import Form, Number, leading_number
from apps.grading.equivalence.question import Question
from apps.grading.equivalence.relation import Relation, agreed
from apps.grading.equivalence.units import PERCENT, Unit

NEAR = Fraction(1, 40)  # 10 for 9.81, 1.6 km for a mile, 1,024 bytes for a kB
NEAR_IN_PARTS = Fraction(1, 20)  # 8 min for 8 min 20 s
NEAR_FOR_ESTIMATE = Fraction(1, 3)
_CURRENCY_FIRST = re.compile(r"^(-?)([$€£]) ?(.+)")
_IN_PARTS = re.compile(r"(\d+ ?[^\W\d]+)\.?,? (?:y |and |und )?(\d.*)")
_PLURAL = re.compile(r"^(kg|mg|km|cm|ml)s$")
_SHORTENED = {"gr": "g", "grs": "g", "mt": "m", "mts": "m"}  # not in English, where gr is a grain
_DOSES = {"iu", "ui", "ie", "units", "unidades", "einheiten"}
_SAME_STEPS = {(("degC", 1),), (("kelvin", 1),)}
_SCALES = {*_SAME_STEPS, (("degF", 1),)}
# "100°" may be Celsius, and "30 m" may be minutes.
_DEGREE, _METER = (("degree", 1),), (("meter", 1),)
_CLOCK = {(("minute", 1),), (("hour", 1),)}
# The substance can make two of these equal: 100 mg/dL of glucose is 5.5 mmol/L.
_OF_A_SUBSTANCE = re.compile("gram|ton|pound|ounce|liter|mol|percent|permille")


@dataclass(frozen=True)
class Quantity:
    number: Number
    unit: str
    text: str


def read(text: str, mark: str, lang: str) -> Quantity | None:
    if parts := _IN_PARTS.fullmatch(text):
        large, small = _read_one(parts[1], mark, lang), _read_one(parts[2], mark, lang)
        if large and small:
            return _added(large, small, text)
    return _read_one(text, mark, lang)


def _added(large: Quantity, small: Quantity, text: str) -> Quantity | None:
    readings = units.readings(large.unit), units.readings(small.unit)
    if any(len(each) != 1 or each[0] in _SCALES or not each[0] for each in readings):
        return None
    one = units.convert(Fraction(1), readings[0][0], readings[1][0])
    if one is None or one <= small.number.value:
        return None
    value = large.number.value * one + small.number.value
    return Quantity(replace(small.number, value=value, form=Form.IN_PARTS), small.unit, text)


def _read_one(text: str, mark: str, lang: str) -> Quantity | None:
    found = leading_number(_CURRENCY_FIRST.sub(r"\1\3 \2", text), mark, lang)
    if not found:
        return None
    number, unit = found[0], _PLURAL.sub(r"\1", found[1])
    unit = unit if lang == "en" else _SHORTENED.get(unit, unit)
    is_unit = unit.isalpha() or units.is_currency(unit) or units.readings(unit)
    return Quantity(number, unit, text) if is_unit else None


def relate(expected: Quantity, answer: Quantity, question: Question) -> Relation:
    unit = expected.unit or answer.unit
    if not (expected.unit and answer.unit) and unit and question.asks_in(unit):
        lent = replace(expected, unit=unit), replace(answer, unit=unit)
        # Where a percentage is asked for, 0.25 may still mean 25%.
        relation = relate(*lent, question)
        if relation != Relation.DIFFERENT or units.readings(unit) != [PERCENT]:
            return relation
    if _is_a_dose_for_an_amount(expected, answer) or _is_a_dose_for_an_amount(answer, expected):
        return Relation.DIFFERENT
    pairs = _unit_pairs(expected.unit, answer.unit)
    relation = agreed(_in_units(expected.number, answer.number, *pair, question) for pair in pairs)
    if relation == Relation.SAME and _form_may_matter(expected, answer, pairs[0], question):
        return Relation.OTHER_FORM
    return relation


def _is_a_dose_for_an_amount(one: Quantity, other: Quantity) -> bool:
    """10 units for 10 mL. With other digits, the substance may make the two equal."""
    is_amount = re.search("gram|liter", str(units.readings(other.unit)))
    return one.unit.lower() in _DOSES and bool(is_amount) and one.number.value == other.number.value


def _unit_pairs(expected: str, answer: str) -> list[tuple[Unit, Unit]]:
    meant, typed = units.readings(expected), units.readings(answer)
    if not meant or not typed:
        return [((), ())] if units.count_the_same(expected, answer) else []
    if expected == answer or (len(meant) > 1 and len(typed) == 1 and typed[0] in meant):
        return [(typed[0], typed[0])]
    is_shouted = answer == expected.upper()  # 5 MG, but not 5 MW, which has one reading
    if (is_shouted or answer in ("C", "F", "c", "f")) and (both := set(meant) & set(typed)):
        return [(unit, unit) for unit in both]
    pairs = list(product(meant, typed))
    if not expected or not answer:  # a missing unit could be any, but a percentage is a number
        return [pair for pair in pairs if PERCENT in pair or not any(pair)]
    return [] if (expected, answer) == ("m", "M") else pairs


def _in_units(
    expected: Number, answer: Number, meant: Unit, typed: Unit, question: Question
) -> Relation:
    same_digits, pair = expected.value == answer.value, {meant, typed}
    value = units.convert(answer.value, typed, meant)
    if value is None:
        bridged = not same_digits and all(_OF_A_SUBSTANCE.search(str(unit)) for unit in pair)
        is_shorthand = _DEGREE in pair or (typed == _METER and meant in _CLOCK)
        return Relation.UNDECIDED if bridged or is_shorthand else Relation.DIFFERENT
    if value == expected.value:
        return Relation.SAME
    if same_digits and pair == {(), PERCENT} and abs(answer.value) >= 1:
        return Relation.UNDECIDED
    if same_digits and pair == _SAME_STEPS:  # a rise of 5 K is one of 5 °C
        return Relation.UNDECIDED
    above = units.convert(answer.value + answer.last_place, typed, meant)
    converted = replace(answer, value=value, last_place=(above or value) - value)
    is_conversion = len(pair) > 1 and () not in pair
    near = NEAR_IN_PARTS if Form.IN_PARTS in (expected.form, answer.form) else NEAR * is_conversion
    near = NEAR_FOR_ESTIMATE if question.asks_for_estimate else near
    slack = near * abs(expected.value)
    if is_conversion and pair <= _SCALES:
        slack = max(slack, Fraction(1, 2))  # 273 K for 0 °C
    if expected.form == Form.SCIENTIFIC and expected.last_place * 1000 <= abs(expected.value):
        slack = max(slack, expected.last_place)  # textbooks give 6.022 and 6.023 × 10^23
    if (
        abs(value - expected.value) <= slack
        or _rounds(expected, converted)
        or _rounds(converted, expected)
    ):
        return Relation.UNDECIDED
    return Relation.DIFFERENT


def _rounds(coarse: Number, fine: Number) -> bool:
    """Whether one may be the other rounded or cut short: 0.33 for 1/3, but not 2 for 2.5."""
    gap = abs(coarse.value - fine.value)
    if gap >= coarse.last_place or coarse.last_place <= fine.last_place:
        return False
    is_whole = coarse.value.denominator == 1 and coarse.form != Form.SCIENTIFIC
    return gap <= abs(fine.value) * (NEAR if is_whole else Fraction(1, 9))


def _form_may_matter(
    expected: Quantity, answer: Quantity, pair: tuple[Unit, Unit], question: Question
) -> bool:
    forms = expected.number.form, answer.number.form
    same_digits = expected.number.value == answer.number.value
    if Form.UNREDUCED in forms:  # 56/8 is still the question, and 20/20 vision is not 1
        return True
    if same_digits and _zeros_may_matter(expected, answer, question):
        return True
    if same_digits and forms[0] == forms[1]:
        return False
    if set(pair) <= {(), PERCENT}:
        value = expected.number.value / (100 if pair[0] else 1)
        if question.holds(value):
            return True
    if forms[0] == Form.IN_PARTS != forms[1] and any(map(str.isdigit, question.text)):
        return True  # splitting the question's amount may be the task
    is_converted = not same_digits or Form.IN_PARTS in forms
    asks_for_unit = is_converted and bool(pair[0]) and question.asks_in(expected.unit)
    return asks_for_unit or question.asks_for_form or question.quotes(answer.text)


def _zeros_may_matter(expected: Quantity, answer: Quantity, question: Question) -> bool:
    """Version 3.10 is not 3.1, and 2.50 g is more precise than 2.5 g. But €4.50 is €4.5."""
    meant, typed = expected.number, answer.number
    if meant.last_place == typed.last_place or units.is_currency(expected.unit):
        return False
    may_be_a_name = meant.form == Form.DECIMAL and not any(units.readings(expected.unit))
    if may_be_a_name and typed.has_trailing_zero and not question.holds(meant.value):
        return True
    return meant.has_trailing_zero
