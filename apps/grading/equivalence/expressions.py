"""A small parser for school algebra. Nothing that it reads is ever run as code."""

import re
from dataclasses import dataclass
from fractions import Fraction

from apps.grading.equivalence.numerals import DIGITS, decimal

MAX_NESTING = 12
FUNCTIONS = "sqrt|sin|sen|cos|tan|ln|log|exp|abs"
_SYNONYMS = {"**": "^", "√": "sqrt", "sen": "sin", "pi": "π"}
_TOKEN = re.compile(rf"{DIGITS}|{FUNCTIONS}|pi|\*\*|\S")
_TIMES = re.compile(r"(?<=[0-9]) ?x ?(?=[0-9])")
_LETTER = re.compile("[A-Za-zα-ω]")
_NAMES = re.compile(f"[a-z]?(?:{FUNCTIONS}|pi)[a-z]?")


class Unreadable(ValueError):
    """Not an expression, or one that can be read in two ways."""


@dataclass(frozen=True, order=True)
class Node:
    """Terms and factors are kept sorted, so `3 + 2x` and `2x + 3` are equal nodes."""

    kind: str  # number, variable, sum, product, power, or a function's name
    parts: tuple["Node", ...] = ()
    name: str = ""
    value: Fraction = Fraction(0)

    @property
    def variables(self) -> set[str]:
        inner = (part.variables for part in self.parts)
        return {self.name} if self.name else set().union(*inner)


_MINUS_ONE = Node("number", value=Fraction(-1))


def parse(text: str, mark: str) -> Node:
    """`mark` is the decimal mark for a numeral that could be read either way."""
    text = _TIMES.sub("*", text)
    if _is_words(text):
        raise Unreadable
    parser = _Parser([_SYNONYMS.get(token, token) for token in _TOKEN.findall(text)], mark)
    node = parser.sum()
    if parser.tokens:
        raise Unreadable
    return node


def _is_words(text: str) -> bool:
    """A word, a chemical formula or "he/she" only looks like algebra."""
    runs = [run for run in re.findall(r"[^\W\d]+", text) if not _NAMES.fullmatch(run)]
    longest = max(map(len, runs), default=0)
    if longest > 3 or any(re.search(f"{run}[0-9]", text) for run in runs):
        return True
    if runs == [text] or re.search("[0-9+*^(]", text):
        return False
    return longest > 1 or (len(runs) > 1 and not re.search("[-/]", text))


def _joined(kind: str, parts: list[Node]) -> Node:
    flat = [inner for part in parts for inner in (part.parts if part.kind == kind else [part])]
    return Node(kind, tuple(sorted(flat))) if len(flat) > 1 else flat[0]


@dataclass
class _Parser:
    tokens: list[str]
    mark: str
    depth: int = 0

    @property
    def ahead(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def takes(self, token: str) -> bool:
        return self.ahead == token and bool(self.tokens.pop(0))

    def sum(self) -> Node:
        terms = [self.product()]
        while self.ahead in ("+", "-"):
            terms.append(self.product())
        return _joined("sum", terms)

    def product(self) -> Node:
        factors, divided = [self.signed()], False
        while True:
            if self.takes("*"):
                factors.append(self.signed())
                divided = False
            elif self.takes("/"):
                factors.append(Node("power", (self.signed(), _MINUS_ONE)))
                divided = True
            elif self.ahead == "(" or self.ahead.isalpha():
                if divided:  # 1/2x is x/2 to some and 1/(2x) to others
                    raise Unreadable
                factors.append(self.signed())
            else:
                return _joined("product", factors)

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable
        if self.takes("-"):
            node = _joined("product", [_MINUS_ONE, self.signed()])
        elif self.takes("+"):
            node = self.signed()
        else:
            node = self.atom()
            if self.takes("^"):
                node = Node("power", (node, self.signed()))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        token = self.tokens.pop(0) if self.tokens else ""
        if token == "(":
            ahead = list(self.tokens)
            inner = self.sum()
            enclosed = ahead[: len(ahead) - len(self.tokens)]
            if not self.takes(")") or "," in "".join(enclosed):  # (4,20) may be a pair
                raise Unreadable
            return inner
        if re.fullmatch(FUNCTIONS, token):
            return Node(token, (self.argument(),))
        if _LETTER.fullmatch(token):
            return Node("variable", name=token)
        if re.fullmatch(DIGITS, token) and (number := decimal(token, self.mark)):
            return Node("number", value=number.value)
        raise Unreadable

    def argument(self) -> Node:
        if self.ahead == "(":
            return self.atom()
        node = self.signed()
        if self.ahead == "(" or self.ahead.isalpha():  # sin 2x
            raise Unreadable
        return node
