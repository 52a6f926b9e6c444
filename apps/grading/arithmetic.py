"""What exact arithmetic says about an answer, for callers that have no written question."""

from apps.grading.equivalence.compare import compare
from apps.grading.equivalence.relation import Relation
from apps.grading.markup import without_markup


def provably_differs(expected: str, answer: str, lang: str) -> bool:
    """Whether the whole answer is mathematics whose value differs in every fair reading.

    A model wrote `expected`, so `1,500` has both its readings in every language. Two different
    units load Pint, so this must not run on the event loop.
    """
    relation = compare("", without_markup(expected), answer, lang, any_notation=True)
    return relation == Relation.DIFFERENT
