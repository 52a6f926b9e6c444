"""The comparison itself. It says SAME or DIFFERENT only when no fair reading says otherwise."""

import re
from contextlib import suppress

from apps.grading.equivalence import quantities, units
from apps.grading.equivalence.algebra import equal, value_of
from apps.grading.equivalence.expressions import Node, Unreadable, parse
from apps.grading.equivalence.notation import plain, without_latex
from apps.grading.equivalence.numerals import decimal_marks
from apps.grading.equivalence.question import MAX_EXPRESSION_LENGTH, Question
from apps.grading.equivalence.relation import Relation, agreed

Statement = tuple[Node, str, Node]  # an equation or an inequality

_NAMED = re.compile(r"([A-Za-z]'*)(?:\([a-z]\))? ?= ?(?=[^=]+$)")
# Ranges, dates, decades and codes: 1914-18, 12/10/1492, 1960s, 007.
_NO_AMOUNT = re.compile(r"[0-9.,]+-[0-9.,]+( ?[^\W\d]{2,})?|\d+([-/])\d+\2\d+|\d+0s|0\d+")
# An order, a code, a score or a size, in which the order counts: A-U-G, c-a-b, 3 - 1, 2×3.
_SEQUENCE = re.compile(r"[A-Z]( ?- ?[A-Z])+|[a-z](-[a-z]){2,}|\d+( ?- ?\d+)+|\d+( ?[x*] ?\d+)+")
_MAY_BE_FACTORIAL = re.compile(r"\b(1?\d|[a-z])!|\)!")
_STATEMENT = re.compile(r"([^<>=≤≥!]+?) ?(<=|>=|[<>=≤≥]) ?([^<>=≤≥]+)")
_WORD = re.compile(r"[^\W\d]{2,}")
_SAME_WAY = ({"<", "≤"}, {">", "≥"})
_MIRRORED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "="}
_MAY_BE_LIST = re.compile(r"[1-9]\d*,(\d{1,2}|\d{4,})")


def compare(
    question: str, expected: str, answer: str, lang: str, *, any_notation: bool = False
) -> Relation | None:
    """How an answer relates to the expected one, or None unless both are mathematics.

    With `any_notation`, `1,500` has both its readings whatever the language. Two different
    units load Pint, so this must not run on the event loop.
    """
    if max(len(expected), len(answer)) > MAX_EXPRESSION_LENGTH:
        return None
    asked = Question.read(question)
    (name, meant), (typed_name, typed) = _named(expected), _named(answer.rstrip("!? "))
    if _NO_AMOUNT.fullmatch(meant) or _NO_AMOUNT.fullmatch(typed) or _SEQUENCE.fullmatch(meant):
        return None
    if lang == "en" and _MAY_BE_LIST.fullmatch(meant):
        return None
    # German cards are also written with a decimal point: 3.142 may be 3,142.
    only_mark_differs = lang == "de" and meant.replace(".", ",") == typed.replace(".", ",")
    marks = ".," if any_notation or only_mark_differs else decimal_marks(lang)
    found = [_relate(meant, a, typed, b, lang, asked) for a in marks for b in marks]
    if not any(found):
        return None
    relation = agreed(relation or Relation.UNDECIDED for relation in found)
    if name and typed_name and name != typed_name:
        return Relation.UNDECIDED
    is_open = (
        asked.may_have_many_answers
        or _MAY_BE_FACTORIAL.search(answer)
        or re.sub(r"(?<=[a-z])\^", "", meant) == typed  # 3x2, for want of a way to type 3x²
    )
    return Relation.UNDECIDED if relation == Relation.DIFFERENT and is_open else relation


def _named(text: str) -> tuple[str, str]:
    """`x = 5`, or `5 = x`, as its two sides."""
    text = without_latex(plain(text)).removesuffix(".").removeprefix("=").strip()
    named = _NAMED.match(text) or _NAMED.match(text := _turned(text))
    return (named[1].lower(), text[named.end() :]) if named else ("", text)


def _turned(text: str) -> str:
    return re.sub(r"^([^=<>!]+?) ?= ?([A-Za-z])$", r"\2 = \1", text)


def _relate(
    expected: str, mark: str, answer: str, typed_mark: str, lang: str, question: Question
) -> Relation | None:
    if (stated := _sides(expected, mark)) and (answered := _sides(answer, typed_mark)):
        return _as_statements(stated, answered, mark, question)
    meant, typed = quantities.read(expected, mark, lang), quantities.read(answer, typed_mark, lang)
    if meant and typed and not _are_variables(meant.unit, typed.unit):
        return quantities.relate(meant, typed, question)
    if not _case_matters(expected, answer):
        expected, answer = expected.lower(), answer.lower()
    has_unit = meant and len(meant.unit) > 1 and units.readings(meant.unit)
    if has_unit or (expected.isalpha() and answer.isalpha()):
        return None
    try:
        return _as_algebra(parse(expected, mark), parse(answer, typed_mark), mark, question)
    except Unreadable:
        return None


def _sides(text: str, mark: str) -> Statement | None:
    found = _STATEMENT.fullmatch(text)
    if found and not any(map(_WORD.fullmatch, found.groups())):  # matrices, or code: ls > out
        with suppress(Unreadable):
            sign = found[2].replace("<=", "≤").replace(">=", "≥")
            return parse(found[1], mark), sign, parse(found[3], mark)
    return None


def _as_statements(
    expected: Statement, answer: Statement, mark: str, question: Question
) -> Relation | None:
    """Side by side, in either direction. One that was rearranged is left open."""
    if equal(expected[0], expected[2]):
        return None  # an identity: either side equals both, so anything true of them would pass
    left, sign, right = answer
    turned = [] if question.asks_for_form else [(right, _MIRRORED[sign], left)]
    for first, typed_sign, second in (answer, *turned):
        pairs = (expected[0], first), (expected[2], second)
        if all(_as_algebra(*pair, mark, question) == Relation.SAME for pair in pairs):
            if {typed_sign, expected[1]} in _SAME_WAY:  # teachers let p ≤ 0.05 pass for p < 0.05
                return None
            return Relation.SAME if typed_sign == expected[1] else Relation.DIFFERENT
    return None


def _are_variables(one: str, other: str) -> bool:
    """Whether the letters after two numbers are factors, as in `2x` or in `2ab` and `2ba`."""
    is_reordered = one != other and sorted(one) == sorted(other) and not units.readings(one)
    return is_reordered or bool({one, other} & set("xyzXYZ"))


def _case_matters(*texts: str) -> bool:
    """As in `R - r`."""
    return any(letter != letter.swapcase() in text for text in texts for letter in text)


def _as_algebra(expected: Node, answer: Node, mark: str, question: Question) -> Relation:
    if expected == answer:
        return Relation.SAME
    same = equal(expected, answer)
    if same:
        # Where the question holds the expression already, the task is to change its form.
        rewrites = any(equal(expected, given) for given in question.expressions(mark))
        is_unfinished = not answer.variables and answer.kind != "number"
        in_doubt = rewrites or is_unfinished or question.asks_for_form
        return Relation.OTHER_FORM if in_doubt else Relation.SAME
    # Another letter may be a unit, a constant of integration, or the learner's own name for x.
    left_out = expected.variables - answer.variables
    comparable = answer.variables <= expected.variables and left_out <= set("xyz")
    if same is None or not comparable or _are_near(expected, answer):
        return Relation.UNDECIDED
    return Relation.DIFFERENT


def _are_near(expected: Node, answer: Node) -> bool:
    """Whether a decimal may stand for a rounded value, as in `0.33x` for `x/3`."""
    meant, typed = value_of(expected), value_of(answer)
    if meant is not None and typed is not None:
        rounded = _has_decimals(expected) or _has_decimals(answer)
        return rounded and abs(meant - typed) <= abs(meant) * quantities.NEAR
    pairs = (expected, answer), (answer, expected)
    return any(_has_decimals(one) and _has_division(other) for one, other in pairs)


def _has_division(node: Node) -> bool:
    return (node.kind == "power" and node.parts[1].value < 0) or any(map(_has_division, node.parts))


def _has_decimals(node: Node) -> bool:
    return node.value.denominator > 2 or any(map(_has_decimals, node.parts))
