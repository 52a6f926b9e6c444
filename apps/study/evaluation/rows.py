"""The three kinds of labelled file, one JSON object a line."""

import json
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from apps.core.errors import AppError
from apps.grading.types import MAX_ANSWER_LENGTH, MAX_QUESTION_LENGTH, Typed

ANY_CASE = BeforeValidator(lambda text: text.strip().lower() if isinstance(text, str) else text)


@dataclass(frozen=True)
class Task:
    name: str
    judge: str
    classes: tuple[str, ...]
    failing: str  # the class that must not pass
    labels: tuple[str, ...] = ()  # the file's own labels, where they are finer than the classes


class Fields(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Row(Fields):
    task: ClassVar[Task]

    question: str = Field(max_length=MAX_QUESTION_LENGTH)
    lang: Annotated[Literal["en", "es", "de"], ANY_CASE] = "en"

    @property
    def truth(self) -> str:
        raise NotImplementedError

    @property
    def own_label(self) -> str:
        return self.truth


class Answered(Row):
    answer: str = Field(max_length=MAX_ANSWER_LENGTH)
    subject_is_language: bool = False
    never: Annotated[str | None, ANY_CASE] = None
    expected: str = Field(max_length=MAX_QUESTION_LENGTH)

    @property
    def typed(self) -> Typed:
        return Typed(self.question, self.expected, self.answer, self.lang, self.subject_is_language)

    def class_of(self, verdict: str) -> str:
        return verdict


class TypedAnswer(Answered):
    task = Task("typed answers", "grader", ("correct", "almost", "wrong"), "wrong")

    verdict: Annotated[Literal["correct", "almost", "wrong"], ANY_CASE]

    @property
    def truth(self) -> str:
        return self.verdict


class ShortAnswer(Answered):
    """SemEval's format. The grader has no verdict for a contradiction, so the task is two-way."""

    task = Task(
        "short answers",
        "grader",
        ("correct", "incorrect"),
        "incorrect",
        labels=("correct", "contradictory", "incorrect"),
    )

    expected: str = Field(alias="reference", max_length=MAX_QUESTION_LENGTH)
    label: Annotated[Literal["correct", "contradictory", "incorrect"], ANY_CASE]

    @property
    def truth(self) -> str:
        return self.class_of(self.label)

    @property
    def own_label(self) -> str:
        return self.label

    def class_of(self, verdict: str) -> str:
        return "correct" if verdict == "correct" else "incorrect"


class Said(Fields):
    role: Annotated[Literal["tutor", "learner"], ANY_CASE]
    text: str


class Dialogue(Row):
    """MathDial's format. Its ground truth is left out: in a session the evaluator has none.

    The task is two-way: a `solved` pupil may have had hints, which the evaluator counts as aid,
    so `aided` cannot tell that label from `revealed`.
    """

    task = Task(
        "dialogues",
        "evaluator",
        ("right", "unsolved"),
        "unsolved",
        labels=("solved", "revealed", "unsolved"),
    )

    student_incorrect_solution: str = ""
    turns: list[Said] = Field(min_length=1)
    outcome: Annotated[Literal["solved", "revealed", "unsolved"], ANY_CASE]

    @property
    def truth(self) -> str:
        return "unsolved" if self.outcome == "unsolved" else "right"

    @property
    def own_label(self) -> str:
        return self.outcome


KINDS: dict[str, type[Row]] = {"turns": Dialogue, "reference": ShortAnswer, "expected": TypedAnswer}


def read_rows(path: Path, limit: int | None = None) -> list[Row]:
    """The first `limit` rows. All are checked before any costs money."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
            found = [(number, _object(number, line)) for number, line in islice(lines, limit)]
    except UnicodeDecodeError:
        raise _bad(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise _bad(f"{path} cannot be read: {error.strerror}.") from None
    if not found:
        raise _bad(f"{path} has no rows.")
    kind = next((kind for field, kind in KINDS.items() if field in found[0][1]), None)
    if kind is None:
        raise _bad(f"Line {found[0][0]} has none of the fields {', '.join(KINDS)}.")
    return [_row(kind, number, fields) for number, fields in found]


def _object(number: int, line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise _bad(f"Line {number} is not a JSON object. The file needs one on each line.")
    return fields


def _row(kind: type[Row], number: int, fields: dict[str, Any]) -> Row:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise _bad(f"Line {number}, {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None


def _bad(detail: str) -> AppError:
    return AppError("bad_file", detail)
