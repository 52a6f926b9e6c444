"""What the evaluator said, read tolerantly."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any

from apps.core.choices import Step
from apps.generations.json_parsing import objects_in

_TEXT_OR_NULL = {"type": ["string", "null"]}
_PROPERTIES = {
    "expected": _TEXT_OR_NULL,
    "evidence": {"type": "string"},
    "mistake": _TEXT_OR_NULL,
    "review_question": _TEXT_OR_NULL,
    "correction": _TEXT_OR_NULL,
    "aided": {"type": "boolean"},
    "reason": {"type": "string"},
    "advance": {"type": "boolean"},
    "suggested_step": {"type": "integer"},
    "confidence": {"type": "number"},
}
SCHEMA = {
    "type": "object",
    "properties": _PROPERTIES,
    "required": list(_PROPERTIES),
    "additionalProperties": False,
}
_TRUTHS = {
    **dict.fromkeys(["true", "yes", "sí", "si", "ja", "1"], True),
    **dict.fromkeys(["false", "no", "nein", "0"], False),
}
_NOTHING = {"", "null", "none", "n/a"}
_BARE_FIELD = re.compile(r"""^[\s*"'-]*(\w+)[*"']*\s*[:=][\s*]*(.*?)[\s,]*$""", re.MULTILINE)
_DECIDING_FIELD = re.compile(
    r"""\b(advance|confidence|suggested_step)[*"']* ?[:=][\s*"']*(\d*[.,]\d+|\w+)""", re.IGNORECASE
)
_SAID_NO = re.compile(r'(?<!\\)"advance"\s*:\s*"?false', re.IGNORECASE)
_MAX_TEXT_LENGTH = 300


@dataclass(frozen=True)
class Verdict:
    advance: bool
    confidence: float
    reason: str = ""
    suggested_step: Step | None = None
    evidence: str = ""
    aided: bool = True  # unaided only if the evaluator says so
    mistake: str = ""
    review_question: str = ""
    correction: str = ""
    expected: str = ""

    def passes(self, threshold: float) -> bool:
        return self.advance and self.confidence >= threshold


def read_verdict(text: str) -> Verdict | None:
    """None if the text holds no verdict."""
    found = [verdict for fields in objects_in(text) if (verdict := _verdict(fields))]
    if not found:
        return _verdict(_bare_fields(text[:4000]))
    # One of several may be the learner's own, quoted back, so the most cautious counts.
    verdict = min(found, key=lambda verdict: verdict.advance)
    # Quoted back without escapes, it also hides the real one from any JSON reader.
    said_no = _SAID_NO.search(text.rpartition("</think>")[2])
    return replace(verdict, advance=False) if said_no else verdict


def earned_evidence(verdict: Verdict, message: str, threshold: float) -> str:
    """The quote that shows a subtopic: from a passed, unaided answer, and really in it."""
    if not verdict.passes(threshold) or verdict.aided or verdict.mistake:
        return ""
    quote = verdict.evidence.strip("\"'“”„«»‘’ .…")
    if not re.search(r"\w", quote):
        return ""
    as_whole_words = rf"(?<!\w){re.escape(_plain(quote))}(?!\w)"
    return quote if re.search(as_whole_words, _plain(message)) else ""


def truth(value: Any) -> bool | None:
    """The string "false" is false."""
    return _TRUTHS.get(str(value).strip().lower())


def words(value: Any, longest: int = _MAX_TEXT_LENGTH) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    return "" if text.lower() in _NOTHING else text[:longest]


def _bare_fields(text: str) -> dict[str, str]:
    """With no braces: a field a line, or those that decide the step anywhere. Any no stands."""
    fields = {name.lower(): value.strip("\"'") for name, value in _BARE_FIELD.findall(text)}
    deciding = [(name.lower(), value) for name, value in _DECIDING_FIELD.findall(text)]
    said_no = any(name == "advance" and truth(value) is False for name, value in deciding)
    return fields | dict(deciding) | ({"advance": "no"} if said_no else {})


def _verdict(found: dict[str, Any]) -> Verdict | None:
    fields = {name.lower(): value for name, value in found.items()}
    advance = truth(fields.get("advance"))
    if advance is None:  # a model may wrap its answer: {"verdict": {…}}
        inner = (_verdict(value) for value in found.values() if isinstance(value, dict))
        return next(filter(None, inner), None)
    step, expected = _number(fields.get("suggested_step")), fields.get("expected")
    return Verdict(
        advance=advance,
        confidence=_share(_number(fields.get("confidence"))),
        reason=words(fields.get("reason")),
        suggested_step=Step(int(step)) if step in Step.values else None,
        evidence=words(fields.get("evidence")),
        aided=truth(fields.get("aided")) is not False,
        mistake=words(fields.get("mistake")),
        review_question=words(fields.get("review_question"), 2 * _MAX_TEXT_LENGTH),
        correction=words(fields.get("correction")),
        expected=words(str(expected) if type(expected) in (int, float) else expected),
    )


def _number(value: Any) -> float:
    try:
        number = float(str(value).strip().rstrip("%").replace(",", "."))
    except ValueError:
        return 0.0
    return number if math.isfinite(number) else 0.0


def _share(number: float) -> float:
    """85 means 85%. What is no share at all gives no confidence."""
    return number if 0 <= number <= 1 else number / 100 if 1 < number <= 100 else 0.0


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
