"""The three requests of a turn, composed from the prompts and what is known of the lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.core.choices import Step
from apps.core.quoting import quoted
from apps.generations.call import Call
from apps.prompts.library import cell_key, fill, texts
from apps.providers.types import Message
from apps.sessions import transition, verdict

REPLY_TOKENS, EVALUATOR_TOKENS, TRANSITION_TOKENS = 1024, 256, 400
HISTORY_MESSAGES, HISTORY_CHARACTERS = 24, 30_000
EVALUATOR_MESSAGES, TRANSITION_MESSAGES, EARLIER_MESSAGE_CHARACTERS = 6, 12, 4000
LANGUAGE_NAMES = {"en": "English", "es": "Spanish", "de": "German"}
PROMPTS = [
    f"sessions.{name}"
    for name in ("rules", "context", "step", "last_step", "open", "evaluator", "transition")
]
_SPEAKERS = {"user": "learner", "assistant": "tutor"}


@dataclass(frozen=True)
class Lesson:
    method: str
    step: Step
    lang: str
    context: Mapping[str, Any]  # about the learner; what is empty is left out of the prompt
    history: Sequence[Message] = field(default=())  # oldest first, ending with the learner's

    @property
    def cell(self) -> str:
        return cell_key(self.method, self.step, self.lang)

    @property
    def next_cell(self) -> str:
        return cell_key(self.method, self.step.following, self.lang)

    @property
    def known(self) -> dict[str, Any]:
        return {name: value for name, value in self.context.items() if value}


def prompts_for(lesson: Lesson) -> dict[str, str]:
    return texts(*PROMPTS, lesson.cell, lesson.next_cell)


def system_prompt(lesson: Lesson, prompts: Mapping[str, str]) -> str:
    """The stable parts come first, for the providers' prompt caches."""
    step = "sessions.last_step" if lesson.step == Step.INTEGRATE else "sessions.step"
    values = _values(lesson, prompts) | {"context": quoted("learner", lesson.known)}
    parts = ("sessions.rules", "sessions.context", step)
    return "\n\n".join(fill(prompts[part], **values) for part in parts)


def reply_call(lesson: Lesson, prompts: Mapping[str, str], opening: bool) -> Call:
    cue = [Message("user", prompts["sessions.open"])] if opening else []
    messages = [*bounded(lesson.history), *cue]
    return Call("reply", system_prompt(lesson, prompts), messages, REPLY_TOKENS)


def evaluator_call(lesson: Lesson, prompts: Mapping[str, str]) -> Call:
    about = {name: value for name, value in lesson.known.items() if name in ("topic", "subtopic")}
    data = quoted("exchange", about | _exchange(lesson.history, EVALUATOR_MESSAGES))
    system = fill(prompts["sessions.evaluator"], **_values(lesson, prompts))
    return Call("evaluator", system, [Message("user", data)], EVALUATOR_TOKENS, verdict.SCHEMA)


def transition_call(lesson: Lesson, prompts: Mapping[str, str], next_in_syllabus: str) -> Call:
    syllabus = {"next_in_syllabus": next_in_syllabus} if next_in_syllabus else {}
    data = quoted(
        "lesson", lesson.known | syllabus | _exchange(lesson.history, TRANSITION_MESSAGES)
    )
    system = fill(prompts["sessions.transition"], **_values(lesson, prompts))
    return Call("transition", system, [Message("user", data)], TRANSITION_TOKENS, transition.SCHEMA)


def bounded(history: Sequence[Message]) -> list[Message]:
    """The latest messages that fit, and always the last."""
    kept: list[Message] = []
    room = HISTORY_CHARACTERS
    for message in reversed(history[-HISTORY_MESSAGES:]):
        room -= len(message.content)
        if room < 0 and kept:
            break
        kept.append(message)
    return kept[::-1]


def _values(lesson: Lesson, prompts: Mapping[str, str]) -> dict[str, Any]:
    return {
        "language": LANGUAGE_NAMES[lesson.lang],
        "step": int(lesson.step),
        "cell": prompts[lesson.cell],
        "next_cell": prompts[lesson.next_cell],
    }


def _exchange(history: Sequence[Message], count: int) -> dict[str, Any]:
    *earlier, last = history[-count:]
    return {
        "earlier": [
            {"from": _SPEAKERS[message.role], "text": message.content[:EARLIER_MESSAGE_CHARACTERS]}
            for message in earlier
        ],
        "learner_message": last.content,
    }
