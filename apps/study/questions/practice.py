"""A practice test: no answer and no verdict is shown until all of it is graded."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.grading import stored_answers
from apps.grading.models import as_typed
from apps.jobs import lifecycle
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.projects.models import Project
from apps.study import record
from apps.study.cards.collection import add_new, new_card
from apps.study.cards.draft import Draft, checked, key_of
from apps.study.models import Card, PracticeAnswer, PracticeTest
from apps.study.questions.placement import put_missed_first

JOB = "study.test"
USUAL_LENGTH, MAX_TEST_LENGTH = 10, 50
Verdict, Decider = PracticeAnswer.Verdict, PracticeAnswer.Decider
OWN_VERDICTS = [Verdict.CORRECT, Verdict.ALMOST, Verdict.WRONG]
_POINTS: dict[str, float] = {Verdict.CORRECT: 1, Verdict.ALMOST: 0.5}
_UNGRADED = Q(verdict="") | Q(verdict=Verdict.UNSURE, can_retry=True)


@dataclass(frozen=True)
class Score:
    points: float
    total: int
    undecided: int
    self_graded: int

    @property
    def decided(self) -> int:
        return self.total - self.undecided


def score_of(test: PracticeTest) -> Score | None:
    if not test.graded_at:
        return None
    answers = test.answers.all()
    undecided = sum(row.is_undecided for row in answers)
    unchecked = sum(row.decided_by == Decider.NONE for row in answers)
    points = sum(_POINTS.get(row.verdict, 0) for row in answers)
    return Score(points, len(answers), undecided, unchecked - undecided)


@transaction.atomic
def start_test(project: Project, count: int = USUAL_LENGTH, difficulty: str = "") -> PracticeTest:
    questions = project.questions.filter(difficulty=difficulty) if difficulty else project.questions
    drawn = list(questions.order_by("?")[:count])
    if not drawn:
        raise AppError(
            "no_questions", _("There are no such questions yet. Write or generate some.")
        )
    test = project.tests.create(owner=project.owner)
    PracticeAnswer.objects.bulk_create(map(test.blank_for, drawn))
    return test


@transaction.atomic
def save_answers(test: PracticeTest, answers: Mapping[int, str]) -> None:
    status = PracticeTest.objects.select_for_update().get(pk=test.pk).status
    if status == "writing":
        raise Conflict("test_not_ready", _("Its questions are still being written. Wait for them."))
    if status != "open":
        raise Conflict("test_submitted", _("This test has been handed in. Start a new one."))
    rows = PracticeAnswer.objects.filter(test=test).in_bulk()
    if answers.keys() - rows.keys():
        raise AppError("invalid", _("An answer names a question that is not in this test."))
    for pk, answer in answers.items():
        rows[pk].answer = as_typed(answer)
    PracticeAnswer.objects.bulk_update([rows[pk] for pk in answers], ["answer"])


@transaction.atomic
def hand_in(test: PracticeTest, answers: Mapping[int, str]) -> Job:
    save_answers(test, answers)
    test.submitted_at = timezone.now()
    test.save(update_fields=["submitted_at"])
    return _request_grading(test)


@transaction.atomic
def retry(test: PracticeTest) -> Job:
    """Grade again the answers that the model failed on."""
    test = PracticeTest.objects.select_for_update().get(pk=test.pk)
    require_graded(test)
    if test.job and test.job.is_open:
        return test.job
    if not test.answers.filter(_UNGRADED).exists():
        raise Conflict("no_retry", _("No answer of this test is waiting for the model."))
    return lifecycle.retry(test.job) if test.job and test.job.is_partial else _request_grading(test)


def _request_grading(test: PracticeTest) -> Job:
    url, topic = test.get_absolute_url(), test.project.topic
    test.job = lifecycle.submit(test.owner, JOB, {"test": test.pk}, url=url, subject=topic)
    test.save(update_fields=["job"])
    return test.job


def grade_test(run: Run) -> dict[str, Any]:
    """Each verdict is stored as it comes, so a second attempt pays only for the rest."""
    ungraded = PracticeAnswer.objects.filter(_UNGRADED, test=run.payload["test"])
    rows = list(ungraded.select_related("project__owner"))
    for done, row in enumerate(rows):
        run.progress(done, len(rows))
        if ungraded.filter(pk=row.pk).exists():  # not deleted or self-graded meanwhile
            _store_verdict(ungraded.filter(pk=row.pk), _verdict_on(row))
    run.store("graded", partial(_finish, run.payload["test"]))
    run.missing_parts = ungraded.count()
    return {"test_id": run.payload["test"]}


def _finish(test_id: int) -> None:
    """Verdicts enter the record only now, since the evidence page would give them away."""
    test = PracticeTest.objects.select_for_update().filter(pk=test_id, graded_at=None).first()
    if test is None:
        return
    test.graded_at = timezone.now()
    test.save(update_fields=["graded_at"])
    rows = list(test.answers.select_related("subtopic"))
    _record(test, rows)
    same_cards = test.project.cards.filter(question_key__in=[key_of(row.question) for row in rows])
    same_cards.update(seen_at=test.graded_at)  # the result page shows their answers


def _record(test: PracticeTest, rows: Iterable[PracticeAnswer]) -> None:
    for row in rows:
        record.record_test_answer(row)
    if test.placement:
        put_missed_first(test)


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
    require_graded(row.test)
    _regrade(row, **stored_answers.appealed_fields(row))


def mark_own(row: PracticeAnswer, verdict: str) -> None:
    """The learner has the last word on their score, which then says that they used it."""
    require_graded(row.test)
    _regrade(row, verdict=verdict, decided_by=Decider.NONE, feedback="", can_retry=False)


def _regrade(row: PracticeAnswer, **fields: object) -> None:
    if row.decided_by == PracticeAnswer.Decider.TEACHER:
        raise Conflict("overruled", _("Your teacher marked this answer."))
    _store_verdict(PracticeAnswer.objects.filter(pk=row.pk), fields)
    vars(row).update(fields)


@transaction.atomic
def _store_verdict(rows: QuerySet[PracticeAnswer], fields: Mapping[str, object]) -> None:
    """`rows` is one answer, if it is still there."""
    row = rows.select_related("test").first()
    if row and rows.update(**fields) and row.test.graded_at:
        vars(row).update(fields)
        _record(row.test, [row])


def review_missed(test: PracticeTest) -> list[Card]:
    """Make cards of the questions that were not answered correctly."""
    require_graded(test)
    source = {"origin": Card.Origin.MISTAKE, "source_url": test.get_absolute_url()}
    cards = []
    for row in test.answers.filter(verdict__in=[Verdict.WRONG, Verdict.ALMOST]):
        with suppress(AppError):  # one question with a broken gap must not hold back the rest
            drafts = checked(Draft(row.question, row.expected))
            cards += [new_card(test.project, d, subtopic=row.subtopic, **source) for d in drafts]
    return add_new(test.project, cards)


def require_graded(test: PracticeTest) -> None:
    if not test.graded_at:
        raise Conflict("test_not_graded", _("This test is not graded yet. Hand it in first."))
