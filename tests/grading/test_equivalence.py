"""Properties of the exact comparison. Worked examples are in test_rules.py."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.grading.equivalence import units
from apps.grading.equivalence.compare import compare
from apps.grading.equivalence.relation import Relation
from apps.grading.equivalence.unit_names import UNITS

langs = st.sampled_from(["en", "es", "de"])
amounts = st.decimals(-(10**9), 10**9, places=2)
small = st.integers(1, 40)
pieces = [
    *"0123456789xyi+-*/^().,%=! ²½٣",
    "sqrt",
    "10^",
    "e",
    " mg",
    " km/h",
    "°C",
    "K",
    "\\frac{",
]
scribbles = st.lists(st.sampled_from(pieces), max_size=12).map("".join)


def written(amount, lang):
    english = f"{amount:,}"
    return english if lang == "en" else english.translate(str.maketrans(",.", ".,"))


@given(amounts, langs)
def test_a_number_is_itself_in_each_language_s_spelling(amount, lang):
    assert compare("", str(amount), written(amount, lang), lang) == Relation.SAME


@given(amounts, amounts, langs)
def test_two_numbers_are_the_same_only_if_they_are_equal(one, other, lang):
    assert (compare("", str(one), written(other, lang), lang) == Relation.SAME) == (one == other)


@given(amounts.filter(bool), langs)
def test_the_sign_always_counts(amount, lang):
    assert compare("", str(amount), written(-amount, lang), lang) == Relation.DIFFERENT


@given(st.integers(1, 10**6))
def test_a_prefix_moves_the_decimal_point(milligrams):
    grams = Decimal(milligrams) / 1000
    assert compare("", f"{milligrams} mg", f"{grams} g", "en") == Relation.SAME
    assert compare("", f"{milligrams} mg", f"{milligrams} g", "en") == Relation.DIFFERENT


@given(small, small, small)
def test_a_product_equals_its_expansion_and_nothing_else(a, b, slip):
    product, start = f"(x+{a})(x-{b})", f"x^2 + {a}x - {b}x"
    assert compare("", product, f"{start} - {a * b}", "en") == Relation.SAME
    assert compare("", product, f"{start} - {a * b + slip}", "en") == Relation.DIFFERENT


@given(scribbles | st.text(), scribbles, scribbles, langs)
def test_no_text_raises_and_none_differs_from_itself(question, expected, answer, lang):
    compare(question, expected, answer, lang)
    assert compare(question, answer, answer, lang) != Relation.DIFFERENT


@pytest.mark.parametrize(
    "answer", ["9^9^9^9", "(x+1)^99999999", "((9^99)^99)^99", "(" * 90 + "1" + ")" * 90, "9" * 5000]
)
def test_what_is_too_big_to_work_out_is_left_undecided(answer):
    assert compare("", "x + 1", answer, "en") in (None, Relation.UNDECIDED)


@pytest.mark.parametrize("name", UNITS)
def test_pint_knows_every_unit(name):
    unit = ((name, 1),)
    assert units.convert(Fraction(3), unit, (*unit, ("meter", 1), ("meter", -1))) == 3


def test_numbers_and_algebra_do_not_load_pint():
    script = (
        "import sys; from apps.grading.equivalence.compare import compare\n"
        "for pair in [('1/2', '50%'), ('2x', 'x+x'), ('5 mg', '15 mg')]: compare('', *pair, 'en')\n"
        "assert 'pint' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
