"""An expected answer as its card shows it: Markdown and LaTeX are not part of it."""

import re

from apps.grading.equivalence.notation import MATHS, without_latex

_CODE = re.compile(r"```(?:\w*\n)?([^`]+)```|`([^`]+)`")
# Only around whole words, so that `2*3*4`, `snake_case_name` and `__init__` stay as they are.
_EMPHASIS = re.compile(
    r"(?<![\w)*])(\*{1,3}|_|__(?![a-z]+__))(?=[^\s*_])([^*_]*[^\s*_])\1(?![\w(*])"
)
_LANGUAGE_SPAN = re.compile(r"\[\[[a-z]{2,3}(?:-\w+)?:([^\[\]]+)\]\]")
_SUBSCRIPT = re.compile(r"(?<=[^\W\d]|\))_(?:\((\d+)\)|(\d))")


def without_markup(text: str) -> str:
    pieces = _CODE.split(text)  # prose, a code block, a code span, prose...
    return "".join(
        (piece or "") if index % 3 else _unmarked(piece) for index, piece in enumerate(pieces)
    ).strip()


def _unmarked(text: str) -> str:
    text = MATHS.sub(_as_typed, _LANGUAGE_SPAN.sub(r"\1", text))
    return _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))  # twice, for **_both_**


def _as_typed(formula: re.Match[str]) -> str:
    """`$H_2O$` is typed `H2O`, but `$10_2$` is not `102`."""
    return _SUBSCRIPT.sub(r"\1\2", without_latex(formula[0]))
