from dataclasses import dataclass
from enum import StrEnum

MAX_QUESTION_LENGTH = 10_000
MAX_ANSWER_LENGTH = 5000


class Verdict(StrEnum):
    CORRECT = "correct"
    ALMOST = "almost"
    WRONG = "wrong"
    UNSURE = "unsure"


class Decider(StrEnum):
    RULES = "rules"
    MODEL = "model"
    NONE = "none"


@dataclass(frozen=True)
class Typed:
    question: str
    expected: str
    answer: str
    lang: str = "en"
    subject_is_language: bool = False


@dataclass(frozen=True)
class Grade:
    verdict: Verdict
    decided_by: Decider
    feedback: str
    can_retry: bool = False  # a model is connected but gave no verdict, so asking again may help
