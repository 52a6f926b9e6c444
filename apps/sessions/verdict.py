"""What the evaluator said, read tolerantly."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, TypeVar

from apps.core.choices import Step
from apps.generations.json_parsing import objects_in

E = TypeVar("E", bound=StrEnum)
MAX_MISTAKES = 3


class Outcome(StrEnum):
    RIGHT = "right"
    PARTLY = "partly"
    WRONG = "wrong"
    NONE = "none"  # the message holds no attempt


class Wish(StrEnum):
    NONE = "none"
    HINT = "hint"
    SHOW = "show"
    SKIP = "skip"
    SWITCH = "switch"
    LEAVE = "leave"


class Concern(StrEnum):
    NONE = "none"
    SELF_HARM = "self_harm"
    ABUSE = "abuse"
    BULLYING = "bullying"


def object_schema(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _one_of(choices: type[StrEnum]) -> dict[str, Any]:
    return {"type": "string", "enum": [choice.value for choice in choices]}


def _nullable(kind: str) -> dict[str, Any]:
    return {"anyOf": [{"type": kind}, {"type": "null"}]}


_TEXT = {"type": "string"}
# In this order, so that the model solves the task and reads the answer before it judges.
SCHEMA = object_schema(
    expected=_nullable("string"),
    evidence=_TEXT,
    outcome=_one_of(Outcome),
    mistakes={
        "type": "array",
        "items": object_schema(what=_TEXT, question=_TEXT, correction=_TEXT),
    },
    aided={"type": "boolean"},
    reason=_TEXT,
    advance={"type": "boolean"},
    suggested_step={"type": "integer"},
    confidence={"type": "number"},
    wish=_one_of(Wish),
    wanted=_nullable("string"),
    subtopic=_nullable("integer"),
    search=_TEXT,
    concern=_one_of(Concern),
)
_TRUTHS = {
    **dict.fromkeys(["true", "yes", "sí", "si", "ja", "1"], True),
    **dict.fromkeys(["false", "no", "nein", "0"], False),
}
_NOTHING = {"", "null", "none", "n/a"}
_BARE_FIELD = re.compile(r"""^[\s*"'-]*(\w+)[*"']*\s*[:=][\s*]*(.*?)[\s,]*$""", re.MULTILINE)
_DECIDING_FIELD = re.compile(
    r"\b(advance|confidence|suggested_step|outcome|concern)"
    r"""[*"']* ?[:=][\s*"']*(\d*[.,]\d+|\w+)""",
    re.IGNORECASE,
)
_SAID_NO = re.compile(r'(?<!\\)"advance"\s*:\s*"?false', re.IGNORECASE)
_MAX_TEXT_LENGTH = 300


@dataclass(frozen=True)
class Mistake:
    what: str
    question: str = ""
    correction: str = ""


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome = Outcome.NONE
    advance: bool = False
    confidence: float = 0.0
    suggested_step: Step | None = None
    aided: bool = True  # unaided only if the evaluator says so
    wish: Wish = Wish.NONE
    concern: Concern = Concern.NONE
    subtopic: int | None = None  # its number in the syllabus, from 1
    wanted: str = ""
    search: str = ""
    expected: str = ""
    reason: str = ""
    evidence: str = ""
    mistakes: tuple[Mistake, ...] = ()

    @property
    def accepts_the_answer(self) -> bool:
        """Moving on from a wrong first attempt does not."""
        return self.outcome == Outcome.RIGHT or (self.advance and self.outcome == Outcome.PARTLY)


def read_verdict(text: str) -> Verdict | None:
    """None if the text holds no verdict."""
    found = [verdict for fields in objects_in(text) if (verdict := verdict_from(fields))]
    if not found:
        return verdict_from(_bare_fields(text[:4000]))
    # One of several may be the learner's own, quoted back, so the most cautious counts.
    verdict = min(found, key=lambda verdict: (verdict.advance, verdict.outcome == Outcome.RIGHT))
    concern = next((v.concern for v in found if v.concern != Concern.NONE), Concern.NONE)
    verdict = replace(verdict, concern=concern)
    # Quoted back without escapes, it also hides the real one from any JSON reader.
    if verdict.advance and _SAID_NO.search(text.rpartition("</think>")[2]):
        return replace(verdict, advance=False, outcome=Outcome.NONE)
    return verdict


def verdict_from(found: dict[str, Any]) -> Verdict | None:
    """The verdict in a model's object, or in a stored `asdict(verdict)`."""
    fields = {name.lower(): value for name, value in found.items()}
    advance, outcome = truth(fields.get("advance")), _choice(Outcome, fields.get("outcome"))
    if advance is None and outcome is None:  # a model may wrap its answer: {"verdict": {…}}
        inner = (verdict_from(value) for value in found.values() if isinstance(value, dict))
        return next(filter(None, inner), None)
    mistakes = _mistakes(fields)
    if outcome is None and "outcome" in fields and not advance:  # null, for no attempt
        outcome = Outcome.NONE
    elif outcome is None:
        clear = Outcome.RIGHT if advance else Outcome.WRONG
        outcome = clear if advance != bool(mistakes) else Outcome.PARTLY
    step, subtopic = _number(fields.get("suggested_step")), _number(fields.get("subtopic"))
    search = fields.get("search")
    return Verdict(
        outcome=outcome,
        advance=bool(advance),
        confidence=_normalized(_number(fields.get("confidence"))),
        suggested_step=Step(int(step)) if step in Step.values else None,
        aided=truth(fields.get("aided")) is not False,
        wish=_choice(Wish, fields.get("wish")) or Wish.NONE,
        concern=_choice(Concern, fields.get("concern")) or Concern.NONE,
        subtopic=int(subtopic) if 1 <= subtopic < 10_000 and subtopic.is_integer() else None,
        wanted=clean_text(fields.get("wanted"), 200),
        search=clean_text(
            " ".join(map(clean_text, search)) if isinstance(search, list) else search
        ),
        expected=clean_text(fields.get("expected")),
        reason=clean_text(fields.get("reason")),
        evidence=clean_text(fields.get("evidence")),
        mistakes=mistakes,
    )


def quote_in(message: str, evidence: str) -> str:
    """The evaluator's quote, or nothing if the message does not hold those words."""
    quote = evidence.strip("\"'“”„«»‘’ .…")
    # "5" is not in "15". Words need no such test: a quote may be cut, and some scripts lack spaces.
    pattern = rf"(?:(?<!\d)|(?!\d)){re.escape(comparable(quote))}(?:(?<!\d)|(?!\d))"
    return quote if re.search(pattern, comparable(message)) else ""


def truth(value: Any) -> bool | None:
    """The string "false" is false."""
    return _TRUTHS.get(str(value).strip().lower())


def clean_text(value: Any, max_length: int = _MAX_TEXT_LENGTH) -> str:
    """One line of text. A number counts as text, and a word for nothing as empty."""
    text = " ".join(str(value).split()) if type(value) in (str, int, float) else ""
    return "" if text.lower() in _NOTHING else text[:max_length]


def comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _bare_fields(text: str) -> dict[str, str]:
    """With no braces: a field a line, or those that decide the step anywhere. Any no stands."""
    fields = {name.lower(): value.strip("\"'") for name, value in _BARE_FIELD.findall(text)}
    deciding = [(name.lower(), value) for name, value in _DECIDING_FIELD.findall(text)]
    said_no = any(name == "advance" and truth(value) is False for name, value in deciding)
    return fields | dict(deciding) | ({"advance": "no"} if said_no else {})


def _choice(choices: type[E], value: Any) -> E | None:
    name = re.sub(r"[ -]", "_", str(value).strip().lower()) if isinstance(value, str) else ""
    return next((choice for choice in choices if choice.value == name), None)


def _mistakes(fields: dict[str, Any]) -> tuple[Mistake, ...]:
    given = fields.get("mistakes")
    if not isinstance(given, list | tuple):  # an edited prompt may still ask for a single one
        names = {"what": "mistake", "question": "review_question", "correction": "correction"}
        given = [given or {name: fields.get(field) for name, field in names.items()}]
    mistakes = (
        Mistake(
            clean_text(one.get("what")),
            clean_text(one.get("question"), 2 * _MAX_TEXT_LENGTH),
            clean_text(one.get("correction")),
        )
        for one in (each if isinstance(each, dict) else {"what": each} for each in given)
    )
    return tuple(dict.fromkeys(mistake for mistake in mistakes if mistake.what))[:MAX_MISTAKES]


def _number(value: Any) -> float:
    try:
        number = float(str(value).strip().rstrip("%").replace(",", "."))
    except ValueError:
        return 0.0
    return number if math.isfinite(number) else 0.0


def _normalized(number: float) -> float:
    """To 0–1, reading 85 as 85%. Anything out of range is 0."""
    return number if 0 <= number <= 1 else number / 100 if 1 < number <= 100 else 0.0
