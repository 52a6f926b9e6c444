"""The rules of a turn: from the verdict, the step and the open task to the tutor's move."""

from dataclasses import dataclass, replace
from enum import StrEnum

from django.db import models

from apps.core.choices import Step
from apps.sessions.verdict import Concern, Outcome, Verdict, Wish

MISSES_BEFORE_SHOWING = 3


class Mode(models.TextChoices):
    LESSON = "lesson"
    HOMEWORK = "homework"
    TALK = "talk"


class Move(models.TextChoices):
    CARE = "care"
    CLOSE = "close"
    SWITCH = "switch"
    CHALLENGE = "challenge"
    SHOW = "show"
    HINT = "hint"
    RESPOND = "respond"
    PROBE = "probe"
    NEXT = "next"


class NoVerdict(StrEnum):
    UNREADABLE = "unreadable"  # the evaluator answered twice, and neither text held a verdict
    FAILED = "failed"


@dataclass(frozen=True)
class Task:
    """What the learner was asked to do, and the help that the app has given on it."""

    id: int = 0  # the message that set it; 0 until a reply does
    hints: int = 0
    misses: int = 0
    return_step: int = 0  # for a challenge, where a miss leads back to


@dataclass(frozen=True)
class Decision:
    move: Move
    step: Step  # after a switch, that of the subtopic that is left
    task: Task  # the one that is open after the reply
    passed: bool = False  # the answer met the step that it was given at
    solved: bool = False  # in homework, the exercise is done


def is_unaided(verdict: Verdict, task: Task) -> bool:
    return not task.hints and not verdict.aided


def decide(
    verdict: Verdict | NoVerdict, step: Step, task: Task, threshold: float, mode: str = Mode.LESSON
) -> Decision:
    """The first rule that fits wins."""
    if isinstance(verdict, NoVerdict):
        return _without_verdict(verdict, step, task, mode)
    if verdict.concern != Concern.NONE:
        return Decision(Move.CARE, step, task)
    if mode == Mode.TALK:
        return _in_conversation(verdict.wish, step)

    earned = _earned(verdict, step, task, threshold, mode)
    task = replace(task, misses=task.misses + _is_miss(verdict))
    if verdict.wish == Wish.LEAVE:
        still_open = earned.task if earned.move == Move.NEXT else task
        return replace(earned, move=Move.CLOSE, task=still_open)
    if verdict.wish == Wish.SWITCH or (verdict.wish == Wish.SKIP and mode == Mode.HOMEWORK):
        return Decision(Move.SWITCH, step, Task(), solved=earned.solved)
    if earned.solved:
        return earned
    if verdict.wish == Wish.SKIP:
        return_step = task.return_step or (step if step < Step.REPEAT else 0)
        return Decision(Move.CHALLENGE, max(step, Step.REPEAT), Task(return_step=return_step))
    if verdict.wish == Wish.SHOW or (_is_miss(verdict) and task.misses >= MISSES_BEFORE_SHOWING):
        # In homework a twin is worked, and the learner's own exercise stays open.
        twin = replace(task, hints=task.hints + 1, misses=0)
        fresh = Task(return_step=task.return_step)
        return Decision(Move.SHOW, step, twin if mode == Mode.HOMEWORK else fresh)
    if verdict.wish == Wish.HINT:
        return Decision(Move.HINT, step, _hinted(task))
    return earned


def _earned(verdict: Verdict, step: Step, task: Task, threshold: float, mode: str) -> Decision:
    """What the answer leads to by itself, whatever the learner wishes."""
    if verdict.outcome == Outcome.NONE:
        return Decision(Move.RESPOND, step, task)
    right, unaided = verdict.outcome == Outcome.RIGHT, is_unaided(verdict, task)
    task = replace(task, misses=task.misses + _is_miss(verdict))
    if verdict.confidence < threshold:
        return Decision(Move.PROBE, step, task)
    if task.return_step and not right:
        return Decision(Move.HINT, Step(task.return_step), _hinted(replace(task, return_step=0)))
    if verdict.advance and verdict.outcome == Outcome.WRONG and step == Step.ATTEMPT:
        return Decision(Move.NEXT, Step.ERROR, _hinted(task))  # the same task's error is worked on
    passed = verdict.advance and verdict.outcome != Outcome.WRONG
    suggested = verdict.suggested_step or step
    if mode == Mode.HOMEWORK:
        return _in_homework(passed, right, step, suggested, task)
    if passed or (task.return_step and unaided):
        leap = min(suggested, Step.REPEAT) if right and unaided else step
        return Decision(Move.NEXT, max(step.following, leap), Task(), passed=True)
    # Solved with help, a task can show no more, so the hint comes with a fresh one.
    after = Task(return_step=task.return_step) if right and not unaided else _hinted(task)
    return Decision(Move.HINT, step if after.return_step else min(step, suggested), after)


def _in_homework(passed: bool, right: bool, step: Step, suggested: Step, task: Task) -> Decision:
    """An exercise takes steps 2 to 4. At 3, a right answer may only have found the error."""
    if passed and right and (step != Step.ERROR or suggested > Step.FEEDBACK):
        return Decision(Move.NEXT, Step.ATTEMPT, Task(), passed=True, solved=True)
    if passed and step < Step.FEEDBACK:
        return Decision(Move.NEXT, step.following, _hinted(task), passed=True)
    return Decision(Move.HINT, max(min(step, suggested), Step.ATTEMPT), _hinted(task))


def _in_conversation(wish: Wish, step: Step) -> Decision:
    moves = {Wish.LEAVE: Move.CLOSE, Wish.SWITCH: Move.SWITCH, Wish.HINT: Move.HINT}
    return Decision(moves.get(wish, Move.RESPOND), step, Task())


def _without_verdict(cause: NoVerdict, step: Step, task: Task, mode: str) -> Decision:
    """A model that cannot write a verdict must not trap the learner. A failure moves nobody."""
    if cause == NoVerdict.UNREADABLE and mode == Mode.LESSON:
        return Decision(Move.NEXT, step.following, Task())
    return Decision(Move.RESPOND, step, task)


def _is_miss(verdict: Verdict) -> bool:
    return verdict.outcome != Outcome.NONE and not verdict.accepts_the_answer


def _hinted(task: Task) -> Task:
    return replace(task, hints=task.hints + 1)
