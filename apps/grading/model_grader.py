"""A model's verdict on an answer that rules cannot judge."""

from typing import Literal

from pydantic import BaseModel, field_validator

from apps.core.choices import Language
from apps.core.quoting import quoted
from apps.generations.actions import Action
from apps.generations.call import Call
from apps.generations.gateway import ask
from apps.grading.equivalence.relation import Relation
from apps.grading.rules import relation_of
from apps.grading.types import Decider, Grade, Typed, Verdict
from apps.prompts.library import prompt
from apps.providers.types import Message

MAX_TOKENS = 400
MAX_FEEDBACK_LENGTH = 600
_EQUAL_IN_VALUE = {Relation.OTHER_FORM: True, Relation.DIFFERENT: False}


class Judgement(BaseModel):
    # The verdict comes last, so that it is written after the reasons for it.
    points: list[str] = []
    feedback: str
    verdict: Literal["correct", "almost", "wrong", "unsure"]

    @field_validator("points", mode="before")
    @classmethod
    def _ignore_points(cls, points: object) -> list[str]:
        """They only guide the model, so no shape of them may cost the learner a verdict."""
        return []

    @field_validator("verdict", mode="before")
    @classmethod
    def _normalize_verdict(cls, verdict: object) -> object:
        word = str(verdict).strip().lower()
        return "wrong" if word == "incorrect" else word


def by_model(action: Action, typed: Typed, *, appeal: bool = False, cached: bool = True) -> Grade:
    """Raises ProviderError or Unusable if no verdict comes back."""
    item = {
        "question": typed.question,
        "expected_answer": typed.expected,
        "subject_is_language": typed.subject_is_language,
        "equal_in_value": _EQUAL_IN_VALUE.get(relation_of(typed) or Relation.UNDECIDED),
        "appeal": appeal or None,
    }
    item = {name: value for name, value in item.items() if value is not None}
    language = Language(typed.lang if typed.lang in Language.values else "en").label
    content = f"{quoted('item', item)}\n{quoted('learner_answer', typed.answer)}"
    system = prompt("study.grade", language=language)
    call = Call("grade", system, [Message("user", content)], MAX_TOKENS)
    judgement = ask(action, call, Judgement, cached=cached and not appeal).value
    feedback = judgement.feedback.strip()[:MAX_FEEDBACK_LENGTH]
    return Grade(Verdict(judgement.verdict), Decider.MODEL, feedback)
