"""What a question's wording says about the answers it allows."""

import re
from dataclasses import dataclass
from fractions import Fraction

from apps.grading.equivalence import units
from apps.grading.equivalence.algebra import value_of
from apps.grading.equivalence.expressions import FUNCTIONS, Node, Unreadable, parse
from apps.grading.equivalence.notation import plain, without_latex

MAX_LENGTH = 1000
MAX_EXPRESSION_LENGTH = 200


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_FORM = _any_of(
    r"simplif|simplest|lowest terms|\bexpand|multiply out|rewrite|rationali",
    r"\breduc(?!ed by|e a la mitad)|(?<!scale )\bfactor(?!y|ies| de escala)",
    r"\bconver|notation|\bform\b|in words|in digits|numeral|complete the square|like terms",
    r"\b(as|to|into) an? (\w+ )?(fraction|decimal|percent|mixed|power|product|sum)",
    r"desarroll|reescrib|conviert|irreducible|m[ií]nima expresi|notaci[oó]n|\bforma\b|con letra",
    r"\b(como|en|a) (una? )?(n[uú]mero )?(fracci|decimal|porcent|mixto|potencia|product)",
    r"vereinfach|k[uü]rz(en?|t\w*)\b|(?<!streck)faktor|klammer|multiplizier|schreibweise|zerleg",
    r"\bwand(le|el)|umwand",
    # These only look like fractions: 120/80 is not 3/2.
    r"blood pressure|(presi|tensi)[oó]n arterial|blutdruck|time signature|comp[aá]s\b|taktart",
    r"\b(als|in) (eine?n? )?(\w+ )?(bruch|dezimal|prozent|potenz|produkt|summe|worten)|form\b",
)
_MANY_ANSWERS = _any_of(
    r"\b(an|one|another) example|\b(name|pick|choose|think of) (a|an|one|any)\b|\bgive any\b",
    r"\b(give|find|write|state)( me)? (a|an|one|any) (\w+ )?(number|integer|fraction|value|prime)",
    r"\b(give|find|da|escribe|gib) (an?|una|eine) \w*(function|funci[oó]n|funktion)\b",
    r"\b(a|one) (common |possible )?(multiple|factor|divisor|solution|root) (of|to)|antiderivative",
    r"\b(un|otro) ejemplo|cualquiera|\b(nombra|menciona|elige|di|dime) (un[oa]?|cualquier)\b",
    r"\b(da|dame|escribe) una? (n[uú]mero|fracci|valor)|\buna? (m[uú]ltiplo|divisor|primitiva)",
    r"\bein beispiel|beliebig|\b(nenne|w[aä]hle) (mir )?ein|stammfunktion",
    r"\bgib (mir )?ein\w* (\w+ )?(\w*zahl|bruch|wert|l[oö]sung|teiler|vielfaches)",
)
_ESTIMATE = _any_of(
    r"approx|\babout\b|roughly|estimate|aprox|alrededor|\bestima|ungef[aä]hr|\betwa\b|circa|sch[aä]tz"
)
_DIFFERENCE = _any_of(r"differen|change|rise|increase|drop|diferencia|cambi|aument|[aä]nder|steig")
_DECIMALS = _any_of(r"nachkomma|dezimal")
_PRECISION = _any_of(
    r"decimal place|significant (fig|dig)|cifras signif|decimales",
    r"nachkomma|dezimalstelle|signifikant",
)
_ASKS_IN = re.compile(
    r"\b(?:how many|cu[aá]nt[oa]s|wie ?viele?|in|into|to|en|als?|as a|a(?= \w+s\b)"
    r"|(?:what|qu[eé]|welche[rn]?)(?= (?:perc|porc|proz))) (?=([^?.,;:!()]+))",
    re.IGNORECASE,
)
_PROSE = re.compile(
    rf"(?<![\w^*/+(-])(?!(?:{FUNCTIONS}|pi)\b)[^\W\d]{{2,}}(?![\w^*/+)])|[?¿!:;=\"]|[.,](?![0-9])"
)
_MIXED_NUMBER = re.compile(r"(?<![\d.,^/])(\d+) (\d+/\d+)(?![\d.,^/])")
_SUM_ASKED = re.compile(
    r"(?:^|(?<=[.!?:] ))(?:(?:now|so|ok|ahora|entonces|y|und|also|jetzt),? )?¿?"
    r"(?:what is|what's|how much is|cu[aá]nto (?:es|son|da)|was (?:ist|ergibt)"
    r"|wie ?viel (?:ist|sind)) ([^?]+)\?$",
    re.IGNORECASE,
)
_OPERATORS = {
    "+": "plus|más|mas",
    "-": "minus|menos",
    "*": "times|multiplied by|multiplicado por|por|mal|x",
    "/": "divided by|dividido entre|dividido por|entre|geteilt durch|durch|:",
}


@dataclass(frozen=True)
class Question:
    """A cue that fires in error only leaves an answer undecided."""

    text: str

    @classmethod
    def read(cls, text: str) -> "Question":
        return cls(without_latex(plain(text[-MAX_LENGTH:])))

    @property
    def asks_for_form(self) -> bool:
        return bool(_FORM.search(self.text))

    @property
    def allows_many_answers(self) -> bool:
        return bool(_MANY_ANSWERS.search(self.text))

    @property
    def asks_for_estimate(self) -> bool:
        return bool(_ESTIMATE.search(self.text))

    @property
    def asks_for_difference(self) -> bool:
        return bool(_DIFFERENCE.search(self.text))

    @property
    def asks_for_decimals(self) -> bool:
        return bool(_DECIMALS.search(self.text))

    @property
    def asks_for_precision(self) -> bool:
        return bool(_PRECISION.search(self.text))

    @property
    def is_about_matrices(self) -> bool:
        return bool(re.search("matri[xzc]", self.text, re.IGNORECASE))

    def asks_in(self, unit: str) -> bool:
        """Whether it says "how many metres" or "in mg" of this unit."""
        if units.label(unit) in ("$", "€", "£"):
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

    def expressions(self, mark: str) -> list[Node]:
        pieces = (_parsed(piece.strip(), mark) for piece in _PROSE.split(self.text))
        return [node for node in pieces if node]

    def sum_asked(self, mark: str) -> Fraction | None:
        """The value, if all that it asks is plain arithmetic, as in "What is 7 × 8?"."""
        asked = _SUM_ASKED.search(self.text)
        if not asked or self.text.count("?") > 1:
            return None
        written = asked[1]
        for sign, words in reversed(_OPERATORS.items()):
            written = re.sub(f" (?:{words}) ", f" {sign} ", written, flags=re.IGNORECASE)
        if not re.search(r"[0-9)] ?[-+*^]|[0-9)] / ", written):
            return None
        written = _MIXED_NUMBER.sub(r"(\1+\2)", written)
        if re.search(r"\d ?\(+\d+\)? ?/", written):  # a mixed number, or else a product
            return None
        # In "1/2 ÷ 1/4" the spaces group the fractions.
        written = re.sub(r"(?<![\d.,^/])\d+/\d+(?![\d.,^/])", r"(\g<0>)", written)
        node = _parsed(written, mark)
        return value_of(node) if node else None


def _parsed(text: str, mark: str) -> Node | None:
    try:
        return parse(text, mark) if len(text) <= MAX_EXPRESSION_LENGTH else None
    except Unreadable:
        return None
