"""Whether two expressions are equal, by working both out exactly at a few points."""

import hashlib
import math
from dataclasses import dataclass
from fractions import Fraction

from apps.grading.equivalence.expressions import Node

POINTS = 3
MAX_BITS = 4096
ROUNDING = Fraction(1, 9)


class TooBig(ArithmeticError):
    pass


def equal(left: Node, right: Node) -> bool | None:
    """None if it cannot be told: a root, a function or a huge power is in the way.

    One point that differs is a proof. The points are 48-bit fractions drawn from both
    expressions, so none can be written to agree at just those.
    """
    if left == right:
        return True
    points = [_Point(f"{index}{left}{right}") for index in range(POINTS)]
    try:
        values = [(point.value(left), point.value(right)) for point in points]
    except ArithmeticError:
        return None
    if all(one == other for one, other in values):
        return True
    if all(point.exact for point in points) or _is_a_multiple(values, left.variables):
        return False
    return None


def _is_a_multiple(values: list[tuple[Fraction, Fraction]], variables: set[str]) -> bool:
    """Whatever sin(x) is, -sin(x) is something else. But 2C is as good a constant as C."""
    if not variables - set("πei") or variables & set("cCkK") or not all(map(all, values)):
        return False
    ratios = {one / other for one, other in values}
    return len(ratios) == 1 and abs(ratios.pop() - 1) > ROUNDING


def value_of(node: Node) -> Fraction | None:
    """The value of plain arithmetic."""
    point = _Point("")
    try:
        value = point.value(node)
    except ArithmeticError:
        return None
    return value if point.exact and not node.variables else None


@dataclass
class _Point:
    seed: str
    exact: bool = True

    def value(self, node: Node) -> Fraction:
        parts = [self.value(part) for part in node.parts]
        match node.kind:
            case "number":
                return node.value
            case "variable":
                self.exact &= node.name != "i"  # it may be the imaginary unit
                return self._drawn(node.name)
            case "sum":
                return _bounded(sum(parts, Fraction(0)))
            case "product":
                return _bounded(math.prod(parts, start=Fraction(1)))
            case "power" if parts[1].denominator == 1:
                if _bits(parts[0]) * abs(parts[1]) > MAX_BITS:
                    raise TooBig
                return parts[0] ** parts[1].numerator
        # An unknown function gives the same for the same: that can show equality, but no more.
        self.exact = False
        return self._drawn(f"{node.kind}{parts}")

    def _drawn(self, name: str) -> Fraction:
        digest = hashlib.sha256(f"{self.seed}{name}".encode()).digest()
        return Fraction(2 * int.from_bytes(digest[:6]) + 1, 2**47)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if _bits(value) > MAX_BITS:
        raise TooBig
    return value
