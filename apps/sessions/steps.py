"""The rules of the staircase."""

from apps.core.choices import Step
from apps.sessions.transition import Transition
from apps.sessions.verdict import Verdict


def next_step(step: Step, verdict: Verdict | None, threshold: float) -> Step:
    """Where the learner stands once the evaluator has answered.

    None is an answer with no verdict in it: a model that cannot write one must not trap the
    learner. An evaluator that failed has not answered, and moves nobody.
    """
    if verdict is None:
        return step.following
    if verdict.confidence < threshold:
        return step
    if verdict.advance:
        return step.following
    return min(step, verdict.suggested_step or step)


def asks_for_transition(step: Step) -> bool:
    return step >= Step.REPEAT


def completes_cycle(
    step: Step, verdict: Verdict | None, transition: Transition | None, threshold: float
) -> bool:
    """Only an answer given at the last step, passed by a real verdict, ends a cycle."""
    return bool(
        step == Step.INTEGRATE
        and verdict
        and verdict.passes(threshold)
        and transition
        and transition.cycle_complete
    )
