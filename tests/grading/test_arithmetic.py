import pytest

from apps.grading.arithmetic import provably_differs


@pytest.mark.parametrize(
    ("expected", "answer"), [("3", "3/6"), ("56", "54"), ("x = 4", "x = -4"), ("2x", "x^2")]
)
def test_another_value_differs(expected, answer):
    assert provably_differs(expected, answer, "en")


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("1/2", "0.5"),
        ("1/3", "0.33"),
        ("1500", "1.500"),
        ("56", "I think 54, or is it 56?"),
        ("Paris", "Rome"),
        ("", "3"),
    ],
)
def test_an_equal_value_a_rounding_or_prose_does_not(expected, answer):
    assert not provably_differs(expected, answer, "en")
