"""The first part of a turn: the evaluator's verdict on the learner's message."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from apps.generations.actions import Action
from apps.generations.attempt import Attempt
from apps.generations.call import Call
from apps.generations.gateway import generate
from apps.grading.arithmetic import provably_differs
from apps.sessions import prompting
from apps.sessions.calls import timed
from apps.sessions.decision import NoVerdict
from apps.sessions.prompting import Lesson
from apps.sessions.verdict import Concern, Verdict, Wish, read_verdict, verdict_from


@dataclass(frozen=True)
class Check:
    result: Verdict | NoVerdict
    trusted: bool = False  # a real model's verdict, which arithmetic does not dispute
    error: str | None = None
    ms: int = 0

    @property
    def verdict(self) -> Verdict:
        """With no verdict, one that claims nothing."""
        return self.result if isinstance(self.result, Verdict) else Verdict(aided=False)

    def stored(self) -> dict[str, Any] | None:
        """What a retry may use again."""
        if isinstance(self.result, Verdict):
            return {"verdict": asdict(self.result), "trusted": self.trusted}
        return None if self.result == NoVerdict.FAILED else {"verdict": {}, "trusted": False}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Check":
        return cls(verdict_from(stored["verdict"]) or NoVerdict.UNREADABLE, stored["trusted"])


async def check_message(
    action: Action,
    lesson: Lesson,
    prompts: Mapping[str, str],
    call: Call,
    opened: Attempt | None = None,
) -> Check:
    """Ask the evaluator, and once more if its text holds no verdict or arithmetic disputes it."""
    first = await timed(generate(action, call, None, opened))
    if not first.answer or first.whole_text is None:
        return Check(NoVerdict.FAILED, error=first.error_text, ms=first.ms)
    verdict = read_verdict(first.whole_text)
    if first.answer.route.is_tiny:
        return Check(_only_the_step(verdict) if verdict else NoVerdict.UNREADABLE, ms=first.ms)
    # A learner in danger does not wait for a second opinion on their arithmetic.
    if verdict and (verdict.concern != Concern.NONE or not await _is_disputed(verdict, lesson)):
        return Check(verdict, trusted=True, ms=first.ms)

    problem: object = "no_verdict"
    if verdict:
        problem = {"differs": {"expected": verdict.expected, "answer": lesson.history[-1].content}}
    again = prompting.evaluator_again(call, first.whole_text, prompts, problem)
    second = await timed(generate(action, again))
    ms = first.ms + second.ms
    if second.answer and (final := read_verdict(second.whole_text or "")):
        trusted = not second.answer.route.is_tiny and not await _is_disputed(final, lesson)
        return Check(final, trusted, ms=ms)
    if verdict or second.whole_text is None:  # the fallback must not pass a disputed answer
        return Check(NoVerdict.FAILED, error=second.error_text, ms=ms)
    return Check(NoVerdict.UNREADABLE, ms=ms)


async def _is_disputed(verdict: Verdict, lesson: Lesson) -> bool:
    message = lesson.history[-1]
    if not verdict.accepts_the_answer or not verdict.expected or message.images:
        return False
    # In a thread, since comparing units loads Pint.
    return await asyncio.to_thread(provably_differs, verdict.expected, message.content, lesson.lang)


def _only_the_step(verdict: Verdict) -> Verdict:
    """The tiny model's verdicts are noise: they must not change the syllabus or alarm anybody."""
    return replace(
        verdict, wish=Wish.NONE, concern=Concern.NONE, subtopic=None, mistakes=(), aided=True
    )
