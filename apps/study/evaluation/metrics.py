"""Accuracy, macro-F1 and the rest, for a run and for always guessing the commonest label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import compress

from apps.study.evaluation.judging import Judged, total
from apps.study.evaluation.rows import Dialogue, Row

NO_VERDICT = "no verdict"


@dataclass(frozen=True)
class Figures:
    accuracy: float
    macro_f1: float
    wrong_pass_rate: float | None  # None if no row is labelled wrong


@dataclass(frozen=True)
class Passes:
    passed: int
    rows: int


@dataclass(frozen=True)
class Report:
    data: str
    judge: str
    model: str | None
    rows: int
    measured: Figures
    majority_label: str
    majority_baseline: Figures
    passed_by_label: dict[str, Passes]
    unaided_by_label: dict[str, Passes] | None  # only dialogues can hold aid
    decided_by_rules: int
    decided_by_model: int
    fallbacks: int
    fallback_causes: dict[str, int]
    forbidden_verdicts: int
    cost_usd: Decimal | None
    price_estimated: bool
    confusion: dict[str, dict[str, int]]  # label → verdict → rows


def report(rows: Sequence[Row], model: str | None, results: Sequence[Judged]) -> Report:
    task = rows[0].task
    unaided = _by_label(rows, [result.unaided for result in results])
    labels = Counter(result.truth for result in results)
    majority = max(task.classes, key=labels.__getitem__)
    passes = majority not in (task.failing, "almost")
    guesses = [Judged(result.truth, majority, passed=passes) for result in results]
    pairs = Counter((result.truth, result.predicted or NO_VERDICT) for result in results)
    causes = Counter(result.how for result in results if not result.predicted)
    return Report(
        data=task.name,
        judge=task.judge,
        model=model,
        rows=len(results),
        measured=figures(results, task.failing),
        majority_label=majority,
        majority_baseline=figures(guesses, task.failing),
        passed_by_label=_by_label(rows, [result.passed for result in results]),
        unaided_by_label=unaided if isinstance(rows[0], Dialogue) else None,
        decided_by_rules=sum(result.how == "rules" for result in results),
        decided_by_model=sum(result.how == "model" for result in results),
        fallbacks=causes.total(),
        fallback_causes=dict(causes),
        forbidden_verdicts=sum(result.forbidden for result in results),
        cost_usd=total([result.cost for result in results]),
        price_estimated=any(result.price_estimated for result in results),
        confusion={
            label: {verdict: pairs[label, verdict] for verdict in (*task.classes, NO_VERDICT)}
            for label in task.classes
        },
    )


def _by_label(rows: Sequence[Row], passes: Sequence[bool]) -> dict[str, Passes]:
    task, labels = rows[0].task, [row.own_label for row in rows]
    labelled, passed = Counter(labels), Counter(compress(labels, passes))
    return {name: Passes(passed[name], labelled[name]) for name in task.labels or task.classes}


def figures(results: Sequence[Judged], failing: str) -> Figures:
    """Macro-F1 is over the classes that occur, as labels or as verdicts."""
    labels = Counter(result.truth for result in results)
    verdicts = Counter(result.predicted for result in results if result.predicted)
    hits = Counter(result.truth for result in results if result.predicted == result.truth)
    f1 = [2 * hits[name] / either for name, either in (labels + verdicts).items()]
    passed = sum(result.passed for result in results if result.truth == failing)
    rate = passed / labels[failing] if labels[failing] else None
    return Figures(hits.total() / len(results), sum(f1) / len(f1), rate)
