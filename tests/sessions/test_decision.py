"""The table of moves, row by row and as properties of every input."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.choices import Step
from apps.sessions.decision import Mode, Move, NoVerdict, Task, decide
from apps.sessions.verdict import Concern, Outcome, Verdict, Wish

THRESHOLD = 0.6
steps = st.sampled_from(Step)
verdicts = st.builds(
    Verdict,
    outcome=st.sampled_from(Outcome),
    advance=st.booleans(),
    confidence=st.sampled_from([0.2, 0.6, 1]),
    suggested_step=st.none() | steps,
    aided=st.booleans(),
    wish=st.just(Wish.NONE) | st.sampled_from(Wish),
    concern=st.sampled_from([Concern.NONE] * 6 + [Concern.ABUSE]),
)
tasks = st.builds(Task, id=st.just(9), hints=st.integers(0, 2), misses=st.integers(0, 2))
TASK = Task(9)


def said(outcome="right", advance=True, **fields):
    return Verdict(Outcome(outcome), advance, **{"confidence": 1, "aided": False, **fields})


@pytest.mark.parametrize(
    ("verdict", "step", "task", "move", "reached"),
    [
        (said(concern=Concern.BULLYING, wish=Wish.LEAVE), 3, TASK, "care", 3),
        (said(wish=Wish.LEAVE), 5, TASK, "close", 6),
        (said("none", wish=Wish.LEAVE), 6, TASK, "close", 6),
        (said(wish=Wish.SWITCH), 4, TASK, "switch", 4),
        (said("none", wish=Wish.SKIP), 1, TASK, "challenge", 6),
        (said("none", wish=Wish.SKIP), 7, TASK, "challenge", 7),
        (said(advance=False), 6, Task(9, return_step=2), "next", 7),
        (said("partly"), 6, Task(9, return_step=2), "hint", 2),
        (said("none", wish=Wish.SHOW), 4, TASK, "show", 4),
        (said("wrong", False), 4, Task(9, 2, 2), "show", 4),
        (said("wrong", False), 4, Task(9, 5, 1), "hint", 4),
        (said(), 4, Task(9, 2, 3), "next", 5),
        (said(wish=Wish.HINT), 4, TASK, "hint", 4),
        (said("none"), 4, TASK, "respond", 4),
        (said(confidence=0.59), 4, TASK, "probe", 4),
        (said(suggested_step=Step(7)), 2, TASK, "next", 6),
        (said(suggested_step=Step(6), aided=True), 2, TASK, "next", 3),
        (said(suggested_step=Step(6)), 2, Task(9, hints=1), "next", 3),
        (said("partly", suggested_step=Step(6)), 1, TASK, "next", 2),
        (said("wrong"), 2, TASK, "next", 3),
        (said("wrong"), 5, TASK, "hint", 5),
        (said("wrong", False, suggested_step=Step(2)), 5, TASK, "hint", 2),
        (NoVerdict.UNREADABLE, 5, TASK, "next", 6),
        (NoVerdict.FAILED, 5, TASK, "respond", 5),
    ],
)
def test_the_first_row_that_fits_wins(verdict, step, task, move, reached):
    decision = decide(verdict, Step(step), task, THRESHOLD)
    assert (decision.move, decision.step) == (move, reached)


@given(verdicts, steps, tasks, st.sampled_from(Mode))
def test_a_concern_outranks_everything(verdict, step, task, mode):
    decision = decide(verdict, step, task, THRESHOLD, mode)
    assert (decision.move == Move.CARE) == (verdict.concern != Concern.NONE)
    assert decision.move != Move.CARE or (decision.step, decision.task) == (step, task)


@given(verdicts, steps, tasks)
def test_only_a_confident_pass_or_a_challenge_climbs(verdict, step, task):
    decision = decide(verdict, step, task, THRESHOLD)
    if decision.step > step and decision.move != Move.CHALLENGE:
        assert verdict.advance and verdict.confidence >= THRESHOLD
        assert verdict.outcome != Outcome.NONE
        assert verdict.outcome != Outcome.WRONG or (step, decision.step) == (2, 3)
        if decision.step > step + 1:
            assert verdict.outcome == Outcome.RIGHT and not verdict.aided and not task.hints
            assert decision.step <= Step.REPEAT


@given(verdicts, steps, tasks)
def test_help_on_a_task_is_never_forgotten(verdict, step, task):
    decision = decide(verdict, step, task, THRESHOLD)
    if decision.task.id == task.id:
        assert decision.task.hints >= task.hints + (decision.move == Move.HINT)


@given(st.lists(verdicts, max_size=12))
def test_homework_stays_within_steps_two_to_four(answers):
    step, task = Step.ATTEMPT, Task()
    for verdict in answers:
        decision = decide(verdict, step, task, THRESHOLD, Mode.HOMEWORK)
        step, task = decision.step, decision.task
        assert 2 <= step <= 4 and decision.move != Move.CHALLENGE
        assert not decision.solved or verdict.outcome == Outcome.RIGHT


@given(verdicts | st.sampled_from(NoVerdict), steps, tasks)
def test_a_conversation_is_not_gated(verdict, step, task):
    decision = decide(verdict, step, task, THRESHOLD, Mode.TALK)
    assert decision.step == step and not decision.passed
