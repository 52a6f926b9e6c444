"""A practice test: no answer and no verdict is shown until all of it is graded."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.grading import stored_answers
from apps.jobs.lifecycle import submit
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.projects.models import Project
from apps.study import record
from apps.study.cards.collection import add_new, new_card
from apps.study.cards.draft import Draft, checked, key_of
from apps.study.models import Card, PracticeAnswer, PracticeTest

JOB = "study.test"
USUAL_LENGTH, MAX_TEST_LENGTH = 10, 50
Verdict, Decider = PracticeAnswer.Verdict, PracticeAnswer.Decider
OWN_VERDICTS = [Verdict.CORRECT, Verdict.ALMOST, Verdict.WRONG]
_POINTS: dict[str, float] = {Verdict.CORRECT: 1, Verdict.ALMOST: 0.5}


@dataclass(frozen=True)
class Score:
    points: float
    total: int
    undecided: int
    self_graded: int


def score_of(test: PracticeTest) -> Score | None:
    if not test.graded_at:
        return None
    answers = test.answers.all()
    undecided = sum(row.verdict == Verdict.UNSURE for row in answers)
    unchecked = sum(row.decided_by == Decider.NONE for row in answers)
    points = sum(_POINTS.get(row.verdict, 0) for row in answers)
    return Score(points, len(answers), undecided, unchecked - undecided)


@transaction.atomic
def start_test(project: Project, count: int = USUAL_LENGTH, difficulty: str = "") -> PracticeTest:
    """The questions are copied, so that a later edit or regeneration cannot change the test."""
    questions = project.questions.filter(difficulty=difficulty) if difficulty else project.questions
    drawn = list(questions.order_by("?")[:count])
    if not drawn:
        raise AppError(
            "no_questions", _("There are no such questions yet. Write or generate some.")
        )
    test = project.tests.create(owner=project.owner)
    copied = ("project_id", "subtopic_id", "kind", "difficulty")
    PracticeAnswer.objects.bulk_create(
        PracticeAnswer(
            test=test,
            question=question.text,
            expected=question.answer,
            **{name: getattr(question, name) for name in copied},
        )
        for question in drawn
    )
    return test


@transaction.atomic
def save_answers(test: PracticeTest, answers: Mapping[int, str]) -> None:
    if PracticeTest.objects.select_for_update().get(pk=test.pk).submitted_at:
        raise Conflict("test_submitted", _("This test has been handed in. Start a new one."))
    rows = PracticeAnswer.objects.filter(test=test).in_bulk()
    if answers.keys() - rows.keys():
        raise AppError("invalid", _("An answer names a question that is not in this test."))
    for pk, answer in answers.items():
        rows[pk].answer = answer.strip()
    PracticeAnswer.objects.bulk_update([rows[pk] for pk in answers], ["answer"])


@transaction.atomic
def hand_in(test: PracticeTest, answers: Mapping[int, str]) -> Job:
    save_answers(test, answers)
    test.submitted_at = timezone.now()
    url, topic = test.get_absolute_url(), test.project.topic
    test.job = submit(test.owner, JOB, {"test": test.pk}, url=url, subject=topic)
    test.save(update_fields=["submitted_at", "job"])
    return test.job


def grade_test(run: Run) -> dict[str, Any]:
    """Each verdict is stored as it comes, so a second attempt pays only for the rest."""
    answers = PracticeAnswer.objects.filter(test=run.payload["test"])
    rows = list(answers.select_related("project__owner"))
    for done, row in enumerate(rows):
        run.progress(done, len(rows))
        ungraded = answers.filter(pk=row.pk, verdict="")
        if ungraded.exists():  # also not if the test has been deleted meanwhile
            ungraded.update(**_verdict_on(row))
    run.store("graded", partial(_finish, run.payload["test"]))
    return {"test_id": run.payload["test"]}


def _finish(test_id: int) -> None:
    """Verdicts enter the record only now, since the evidence page would give them away."""
    test = PracticeTest.objects.select_for_update().filter(pk=test_id).first()
    if test is None:
        return
    test.graded_at = timezone.now()
    test.save(update_fields=["graded_at"])
    rows = list(test.answers.select_related("subtopic"))
    for row in rows:
        record.record_test_answer(row)
    same_cards = test.project.cards.filter(question_key__in=[key_of(row.question) for row in rows])
    same_cards.update(seen_at=test.graded_at)  # the result page shows their answers


@transaction.atomic
def delete_test(test: PracticeTest) -> None:
    PracticeTest.objects.select_for_update().filter(pk=test.pk).first()
    record.forget_test(test)
    test.delete()


def _verdict_on(row: PracticeAnswer) -> dict[str, str]:
    if not row.answer:
        return {"verdict": Verdict.WRONG, "decided_by": Decider.RULES}
    return stored_answers.as_fields(stored_answers.grade_of(row))


def appeal(row: PracticeAnswer) -> None:
    _require_graded(row.test)
    _regrade(row, **stored_answers.appealed_fields(row))


def mark_own(row: PracticeAnswer, verdict: str) -> None:
    """The learner has the last word on their score, which then says that they used it."""
    _require_graded(row.test)
    _regrade(row, verdict=verdict, decided_by=Decider.NONE, feedback="", can_retry=False)


@transaction.atomic
def _regrade(row: PracticeAnswer, **fields: object) -> None:
    if PracticeAnswer.objects.filter(pk=row.pk).update(**fields):
        row.refresh_from_db()
        record.record_test_answer(row)


def review_missed(test: PracticeTest) -> list[Card]:
    """Make cards of the questions that were not answered correctly."""
    _require_graded(test)
    source = {"origin": Card.Origin.MISTAKE, "source_url": test.get_absolute_url()}
    cards = []
    for row in test.answers.filter(verdict__in=[Verdict.WRONG, Verdict.ALMOST]):
        with suppress(AppError):  # one question with a broken gap must not hold back the rest
            drafts = checked(Draft(row.question, row.expected))
            cards += [new_card(test.project, d, subtopic=row.subtopic, **source) for d in drafts]
    return add_new(test.project, cards)


def _require_graded(test: PracticeTest) -> None:
    if not test.graded_at:
        raise Conflict("test_not_graded", _("This test is not graded yet. Hand it in first."))
