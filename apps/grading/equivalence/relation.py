from collections.abc import Iterable
from enum import Enum, auto


class Relation(Enum):
    SAME = auto()
    OTHER_FORM = auto()  # equal in value, but the question may ask for the expected form
    DIFFERENT = auto()
    UNDECIDED = auto()


def agreed(relations: Iterable[Relation]) -> Relation:
    """What holds however the two texts are read."""
    found = set(relations)
    return found.pop() if len(found) == 1 else Relation.UNDECIDED
