"""Hints in a question that an answer is for the model to judge. None of them gives a verdict."""

import re
from dataclasses import dataclass
from fractions import Fraction

from apps.grading.equivalence import units
from apps.grading.equivalence.expressions import FUNCTIONS, Node, Unreadable, parse
from apps.grading.equivalence.notation import plain, without_latex
from apps.grading.equivalence.numerals import NUMBER, leading_number

MAX_LENGTH = 1000
MAX_EXPRESSION_LENGTH = 200


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# Any mention of a way to write a value.
_FORM = _any_of(
    r"fra[ck][tc]i|bruch|de[cz]imal|nachkomma|p[eo]rcent|prozent|mixed|mixto|gemischt|power|poten",
    r"notaci|notation|schreibweise|forma?\b|words|letras?\b|worten|digit|numeral|conv[ie]|wand(le|el)",
    r"simplif|vereinfach|expand|desarroll|klammer|multipliziere|fa[ck]tor|re(write|escrib)",
)
# "Tell me a prime", "Nenne ein Vielfaches": the thing asked for has an indefinite article.
_MANY_ANSWERS = _any_of(
    r"(^|[.,?!:¿] ?)\w+( (me|mir|of|is|es|ist))? "
    r"(an?|one|any|un[oa]?|cualquier|ein|einen?) (?!\d|expres|term\b)",
    r"example|ejemplo|beispiel",
)
_ESTIMATE = _any_of(r"app?rox|\babout\b|roughly|\bestima|alrededor|ungefähr|\betwa\b|circa|schätz")
_ASKS_IN = re.compile(
    r"\b(?:how many|cu[aá]nt[oa]s|wie ?viele?|in|into|to|en|als?|as a|a(?= \w+s\b)"
    r"|(?:what|qu[eé]|welche[rn]?)(?= (?:perc|porc|proz))) (?=([^?.,;:!()]+))",
    re.IGNORECASE,
)
_PROSE = re.compile(
    rf"(?<![\w^*/+(-])(?!(?:{FUNCTIONS}|pi)\b)[^\W\d]{{2,}}(?![\w^*/+)])|[?¿!:;=\"]|[.,](?![0-9])"
)


@dataclass(frozen=True)
class Question:
    text: str

    @classmethod
    def read(cls, text: str) -> "Question":
        return cls(without_latex(plain(text[-MAX_LENGTH:])))

    @property
    def asks_for_form(self) -> bool:
        return bool(_FORM.search(self.text))

    @property
    def may_have_many_answers(self) -> bool:
        return bool(_MANY_ANSWERS.search(self.text))

    @property
    def asks_for_estimate(self) -> bool:
        return bool(_ESTIMATE.search(self.text))

    def asks_in(self, unit: str) -> bool:
        """Whether it says "how many metres" or "in mg" of this unit."""
        if units.is_currency(unit):
            return units.label(unit) in self.text
        meant = set(units.readings(unit))
        for following in _ASKS_IN.findall(self.text):
            words = following.split()[:4]
            starts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
            named = next(filter(None, map(units.readings, starts)), [])
            if meant.intersection(named) or (not named and words[:1] == [unit]):
                return True
        return False

    def quotes(self, answer: str) -> bool:
        spaced = " ?".join(map(re.escape, answer.replace(" ", "")))
        return bool(re.search(rf"(?<![\w.,/]){spaced}(?![\w/]|[.,][0-9])", self.text, re.I))

    def holds(self, value: Fraction) -> bool:
        """Whether one of its numbers has this value, so that rewriting it may be the task."""
        starts = (self.text[found.start() :].strip() for found in NUMBER.finditer(self.text))
        numbers = (leading_number(start, mark, "") for start in starts for mark in ".,")
        return any(
            number.value == (value * 100 if rest.startswith("%") else value)
            for number, rest in filter(None, numbers)
        )

    def expressions(self, mark: str) -> list[Node]:
        pieces = (_parsed(piece.strip(), mark) for piece in _PROSE.split(self.text))
        return [node for node in pieces if node]


def _parsed(text: str, mark: str) -> Node | None:
    try:
        return parse(text, mark) if len(text) <= MAX_EXPRESSION_LENGTH else None
    except Unreadable:
        return None
