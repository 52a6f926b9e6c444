"""The requests of a turn, composed from the prompts and what is known of the lesson."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from apps.core.choices import Step
from apps.core.quoting import quoted
from apps.generations.call import Call
from apps.prompts.library import cell_key, fill, texts
from apps.providers.types import Message
from apps.sessions import transition, verdict
from apps.sessions.decision import Mode, Move

REPLY_TOKENS, EVALUATOR_TOKENS, TRANSITION_TOKENS = 1024, 600, 400
HISTORY_MESSAGES, HISTORY_CHARACTERS = 24, 30_000
EVALUATOR_MESSAGES, TRANSITION_MESSAGES, EARLIER_MESSAGE_CHARACTERS = 6, 12, 4000
LANGUAGE_NAMES = {"en": "English", "es": "Spanish", "de": "German"}
# What the tutor is told to do: a move, or one of these.
OPEN, AGAIN, FINISH = "open", "move_again", "last_step"
PROMPTS = [
    f"sessions.{name}"
    for name in (
        "rules",
        "figures",
        "context",
        "sources",
        "homework",
        "talk",
        "step",
        "evaluator",
        "evaluator_again",
        "transition",
        OPEN,
        AGAIN,
        FINISH,
        *(f"move_{move}" for move in Move.values),
    )
]
# Of the context, what holds for a whole session. Only this is in the system prompt.
STABLE = (
    "topic",
    "goal",
    "current_problem",
    "language_being_learned",
    "target_date",
    "note_to_tutor",
    "level",
)
FOR_EVALUATOR = (
    "topic",
    "language_being_learned",
    "subtopic",
    "syllabus",
    "exercise",
    "exercises",
    "materials",
    "known_mistakes",
    "earlier_concern",
    "conversation_mode_exists",
)
_WITHOUT_CELL = {f"move_{Move.CARE}", f"move_{Move.CLOSE}", FINISH}
_SPEAKERS = {"user": "learner", "assistant": "tutor"}
_APP_TAG = re.compile(r"<(?=\s*/?\s*(app_note|passages|now)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Lesson:
    method: str
    step: Step
    lang: str
    context: Mapping[str, Any]  # about the learner; what is empty is left out of the prompt
    history: Sequence[Message] = field(default=())  # oldest first, ending with the learner's
    mode: str = Mode.LESSON
    open_task: Mapping[str, Any] | None = None  # {text, hints_given, misses, mistakes_noted}

    @property
    def cell(self) -> str:
        return cell_key(self.method, self.step, self.lang)

    @property
    def known(self) -> dict[str, Any]:
        return {name: value for name, value in self.context.items() if value}


def prompts_for(lesson: Lesson) -> dict[str, str]:
    """With the cells of all seven steps, since the check decides which one the reply needs."""
    return texts(*PROMPTS, *(cell_key(lesson.method, step, lesson.lang) for step in Step.values))


def system_prompt(lesson: Lesson, prompts: Mapping[str, str]) -> str:
    """It is the same on every turn, so that the providers' prompt caches hit."""
    stable = {name: value for name, value in lesson.known.items() if name in STABLE}
    values = _values(lesson, prompts) | {"context": quoted("learner", stable)}
    parts = ["rules", "figures", "context"]
    parts += [] if lesson.mode == Mode.LESSON else [str(lesson.mode)]
    parts += ["sources"] if lesson.context.get("materials") else []
    return "\n\n".join(fill(prompts[f"sessions.{part}"], **values) for part in parts)


def app_note(
    lesson: Lesson,
    prompts: Mapping[str, str],
    instruction: str,
    check: Mapping[str, Any] | None = None,
    passages: Sequence[Any] | None = None,
) -> str:
    """All that changes from turn to turn. `lesson` is as it stands after the decision."""
    now = {name: value for name, value in lesson.known.items() if name not in STABLE}
    now |= {"check": check} if check else {}
    parts = [] if passages is None else [quoted("passages", passages)]
    parts.append(quoted("now", now))
    values = _values(lesson, prompts)
    if instruction not in _WITHOUT_CELL and lesson.mode != Mode.TALK:
        parts.append(fill(prompts["sessions.step"], **values))
    parts.append(fill(prompts[f"sessions.{instruction}"], **values))
    return "<app_note>\n{}\n</app_note>".format("\n\n".join(parts))


def opening_prompt(lesson: Lesson) -> str:
    """All that the tutor is told as a cycle opens, but for passages."""
    prompts = prompts_for(lesson)
    return f"{system_prompt(lesson, prompts)}\n\n{app_note(lesson, prompts, OPEN)}"


def reply_call(lesson: Lesson, prompts: Mapping[str, str], note: str) -> Call:
    """The note follows the history, in the learner's last message or in place of one."""
    messages = [
        replace(m, content=_APP_TAG.sub("&lt;", m.content)) for m in bounded(lesson.history)
    ]
    if messages and messages[-1].role == "user":
        messages[-1] = replace(messages[-1], content=f"{messages[-1].content}\n\n{note}")
    else:
        messages.append(Message("user", note))
    return Call("reply", system_prompt(lesson, prompts), messages, REPLY_TOKENS)


def evaluator_call(lesson: Lesson, prompts: Mapping[str, str]) -> Call:
    about = {name: value for name, value in lesson.known.items() if name in FOR_EVALUATOR}
    task = lesson.open_task or {}
    exchange = _exchange(lesson.history, EVALUATOR_MESSAGES, task.get("text"))
    data = quoted("exchange", {"mode": lesson.mode, **about, "open_task": task or None, **exchange})
    images = tuple(image for m in lesson.history[-EVALUATOR_MESSAGES:] for image in m.images)
    system = fill(prompts["sessions.evaluator"], **_values(lesson, prompts))
    message = Message("user", data, images)
    return Call("evaluator", system, [message], EVALUATOR_TOKENS, verdict.SCHEMA)


def evaluator_again(first: Call, answer: str, prompts: Mapping[str, str], problem: object) -> Call:
    request = fill(prompts["sessions.evaluator_again"], problem=quoted("problem", problem))
    exchange = [Message("assistant", answer.strip() or "{}"), Message("user", request)]
    return replace(first, messages=[*first.messages, *exchange])


def transition_call(lesson: Lesson, prompts: Mapping[str, str], next_in_syllabus: str) -> Call:
    syllabus = {"next_in_syllabus": next_in_syllabus} if next_in_syllabus else {}
    exchange = _exchange(lesson.history, TRANSITION_MESSAGES)
    data = quoted("lesson", lesson.known | syllabus | exchange)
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
    }


def _exchange(history: Sequence[Message], count: int, task: str | None = None) -> dict[str, Any]:
    def entry(message: Message) -> dict[str, Any]:
        text = message.content[:EARLIER_MESSAGE_CHARACTERS]
        is_task = message.role == "assistant" and message.content == task
        said = {"from": _SPEAKERS[message.role], "text": "(open_task)" if is_task else text}
        return said | ({"with_picture": True} if message.images else {})

    *earlier, last = history[-count:]
    latest = {"learner_message": last.content, **({"with_picture": True} if last.images else {})}
    return {"earlier": [entry(message) for message in earlier], **latest}
