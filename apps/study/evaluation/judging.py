"""One labelled row, put through the same code and prompts as a learner's answer."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from apps.accounts.models import User
from apps.core import loop
from apps.core.choices import Method, Step
from apps.core.errors import AppError
from apps.generations.actions import Action, acting
from apps.generations.call import Unusable
from apps.generations.models import Generation
from apps.grading.model_grader import by_model
from apps.grading.rules import by_rules
from apps.grading.types import Grade, Verdict
from apps.providers.errors import Failure, ProviderError
from apps.providers.types import Message, Route
from apps.quotas.models import Meter
from apps.sessions import prompting
from apps.sessions.check import check_message
from apps.sessions.decision import NoVerdict
from apps.sessions.verdict import Outcome
from apps.study.evaluation.rows import Answered, Dialogue, Row

# Every later row would fail in the same way.
FATAL_FAILURES = (Failure.BAD_KEY, Failure.NO_CREDIT, Failure.UNKNOWN_MODEL)


@dataclass(frozen=True)
class Judged:
    truth: str
    predicted: str | None = None  # None: a fallback, which counts as a miss
    how: str = "model"  # rules, model, or the cause of the fallback
    passed: bool = False
    unaided: bool = False  # passed, and credited to the learner alone
    forbidden: bool = False
    cost: Decimal | None = Decimal(0)
    price_estimated: bool = False


def judge(row: Row, route: Route | None) -> Judged:
    if isinstance(row, Answered) and (decided := by_rules(row.typed)):
        return _graded(row, decided)
    if route is None:
        return Judged(row.truth, how="no_model")
    # The operator, who has no account on a new data folder: in the ledger, and on no quota.
    with acting(User(is_superuser=True), Meter.TURNS, [route]) as action:
        judged = _by_model(action, row)
    ledger = Generation.objects.filter(reservation=action.reservation)
    cost = total([call.cost_usd for call in ledger])
    return replace(judged, cost=cost, price_estimated=any(call.price_estimated for call in ledger))


def total(costs: list[Decimal | None]) -> Decimal | None:
    """An unknown price is not a free one."""
    return None if None in costs else sum(filter(None, costs), Decimal(0))


def _by_model(action: Action, row: Row) -> Judged:
    try:
        if isinstance(row, Answered):
            return _graded(row, by_model(action, row.typed, cached=False))
        assert isinstance(row, Dialogue)
        return _evaluated(action, row)
    except (ProviderError, Unusable) as failure:
        if failure.code in FATAL_FAILURES:
            raise
        return Judged(row.truth, how=failure.code)


def _graded(row: Answered, grade: Grade) -> Judged:
    if grade.verdict == Verdict.UNSURE:
        return Judged(row.truth, how="unsure")
    passed, forbidden = grade.verdict == Verdict.CORRECT, grade.verdict == row.never
    predicted = row.class_of(grade.verdict)
    return Judged(row.truth, predicted, grade.decided_by, passed, forbidden=forbidden)


def _evaluated(action: Action, row: Dialogue) -> Judged:
    """By `outcome` and `aided`. Whether to advance depends on a step, which the data lacks."""
    task = {"text": row.question, "hints_given": 0}
    lesson = prompting.Lesson(
        Method.DIALOGIC, Step.ATTEMPT, row.lang, {}, _history(row), open_task=task
    )
    prompts = prompting.prompts_for(lesson)
    check = loop.wait(
        check_message(action, lesson, prompts, prompting.evaluator_call(lesson, prompts))
    )
    if check.result == NoVerdict.FAILED:
        calls = Generation.objects.filter(reservation=action.reservation)
        code = calls.values_list("error_code", flat=True).last() or "out_of_tokens"
        if code in FATAL_FAILURES:
            raise AppError(code, check.error or code)
        return Judged(row.truth, how=code)
    if check.result == NoVerdict.UNREADABLE:  # in a session, this learner would move on
        return Judged(row.truth, how="invalid_answer", passed=True)
    if check.verdict.outcome != Outcome.RIGHT:
        return Judged(row.truth, "unsolved")
    return Judged(row.truth, "right", passed=True, unaided=not check.verdict.aided)


def _history(row: Dialogue) -> list[Message]:
    """Up to the learner's last answer with a number in it: what follows is thanks and goodbye."""
    opening = [Message("assistant", row.question), Message("user", row.student_incorrect_solution)]
    said = [Message("user" if t.role == "learner" else "assistant", t.text) for t in row.turns]
    history = opening + said
    own = [index for index, message in enumerate(history) if message.role == "user"]
    answers = [index for index in own[1:] if re.search(r"\d", history[index].content)]
    return history[: (answers or own)[-1] + 1]
