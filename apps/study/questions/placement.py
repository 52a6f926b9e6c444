"""“Check what I know”: a test with one question for each of up to eight subtopics."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.core.errors import AppError
from apps.generations.actions import action_of, submit_action
from apps.generations.call import Unusable
from apps.generations.gateway import ask
from apps.jobs.run import Run
from apps.projects import syllabus
from apps.projects.models import Attempt, Project, Subtopic
from apps.providers.errors import NoProvider
from apps.study import prompt_context
from apps.study.cards.collection import lock
from apps.study.cards.draft import MAX_SIDE_LENGTH, tidy
from apps.study.models import PracticeAnswer, PracticeTest, Question

JOB = "study.placement"
AT_A_TIME = 8
_PLACEMENT = Attempt.Origin.PLACEMENT


class PlacementQuestion(BaseModel):
    number: int
    question: str
    answer: str


class PlacementQuestions(BaseModel):
    questions: list[PlacementQuestion]


@transaction.atomic
def start_placement(project: Project) -> PracticeTest:
    """One that is under way is resumed. A job writes what the project's own questions lack."""
    lock(project)
    for test in project.tests.filter(placement=True, graded_at=None):
        if (test.job and test.job.is_open) or test.answers.exists():
            return test
        test.delete()  # its questions were never written
    subtopics = next_to_check(project)
    if not subtopics:
        raise AppError("no_syllabus", _("Write or draft a syllabus first. The check follows it."))
    test = project.tests.create(owner=project.owner, placement=True)
    questions = _from_bank(project, subtopics)
    if len(questions) < len(subtopics):
        payload = {"project": project.pk, "test": test.pk, "subtopics": [s.pk for s in subtopics]}
        try:
            url = test.get_absolute_url()
            test.job = submit_action(project.owner, JOB, payload, url=url, subject=project.topic)
        except NoProvider:
            if not questions:
                raise
        else:
            test.save(update_fields=["job"])
            return test
    _fill(test, subtopics, questions)
    return test


def not_checked_yet(project: Project) -> int:
    return syllabus.listed(project.pk).exclude(attempts__origin=_PLACEMENT).count()


def next_to_check(project: Project) -> Sequence[Subtopic]:
    """Those never checked, in order. After them, those that were checked longest ago."""
    checks = Attempt.objects.filter(subtopic=OuterRef("pk"), origin=_PLACEMENT)
    latest = Subquery(checks.order_by("-created_at").values("created_at")[:1])
    rows = syllabus.listed(project.pk).annotate(checked_at=latest)
    never = list(rows.filter(checked_at=None)[:AT_A_TIME])
    return never or list(rows.order_by("checked_at", "position")[:AT_A_TIME])


def put_missed_first(test: PracticeTest) -> None:
    """What an earlier check found stays on top with them, as long as it needs work."""
    missed = Attempt.objects.filter(
        subtopic__project=test.project_id,
        origin=_PLACEMENT,
        outcome__in=[Attempt.Outcome.WRONG, Attempt.Outcome.PARTLY],
    )
    still = missed.filter(origin_id=test.pk) | missed.filter(subtopic__needs_work=True)
    syllabus.put_first(test.project, still.values_list("subtopic", flat=True))


def write_questions(run: Run) -> dict[str, Any]:
    written = run.checkpoint("questions", lambda: _ask(run))
    return run.store("stored", lambda: _store(run, written))


def _from_bank(project: Project, subtopics: Sequence[Subtopic]) -> dict[int | None, Question]:
    """A study question for each subtopic that has one, of medium difficulty if possible."""
    drawn = project.questions.filter(subtopic__in=subtopics).order_by("?")
    ranked = sorted(drawn, key=lambda question: question.difficulty == Question.Difficulty.MEDIUM)
    return {question.subtopic_id: question for question in ranked}


def _subtopics_of(run: Run, project: Project) -> list[Subtopic]:
    return list(project.subtopics.filter(pk__in=run.payload["subtopics"]))


def _ask(run: Run) -> list[dict[str, Any]]:
    project = prompt_context.project_of(run)
    subtopics = _subtopics_of(run, project)
    known = _from_bank(project, subtopics)
    wanted = dict(enumerate((row for row in subtopics if row.pk not in known), 1))
    if not wanted or not project.tests.filter(pk=run.payload["test"]).exists():
        return []

    def check(answer: PlacementQuestions) -> None:
        if missing := sorted(wanted.keys() - _usable(answer).keys()):
            detail = _("The model left out a subtopic. Try again.")
            raise Unusable(detail, [f"Write a question and its answer for the numbers {missing}."])

    data = {
        "topic": project.topic,
        "goal": project.goal,
        "subtopics_to_check": [{"number": n, "title": row.title} for n, row in wanted.items()],
        "sources": prompt_context.sources_on(project, [row.title for row in wanted.values()], 1),
    }
    call = prompt_context.call("placement", project, data, 600 + 200 * len(wanted))
    answer = ask(action_of(run), call, PlacementQuestions, check=check, repair=True, cached=False)
    usable = _usable(answer.value)
    return [{"subtopic_id": row.pk, **usable[number]} for number, row in wanted.items()]


def _usable(written: PlacementQuestions) -> dict[int, dict[str, str]]:
    found = {
        each.number: {"text": tidy(each.question), "answer": tidy(each.answer)}
        for each in written.questions
    }
    return {
        number: fields
        for number, fields in found.items()
        if all(0 < len(text) <= MAX_SIDE_LENGTH for text in fields.values())
    }


def _store(run: Run, written: list[dict[str, Any]]) -> dict[str, Any]:
    project = prompt_context.project_of(run)
    lock(project)
    if test := project.tests.filter(pk=run.payload["test"]).first():
        subtopics = _subtopics_of(run, project)
        new = {fields["subtopic_id"]: Question(**fields) for fields in written}
        _fill(test, subtopics, _from_bank(project, subtopics) | new)
        test.job = None
        test.save(update_fields=["job"])
    return {"test_id": run.payload["test"]}


def _fill(
    test: PracticeTest, subtopics: Sequence[Subtopic], questions: dict[int | None, Question]
) -> None:
    PracticeAnswer.objects.bulk_create(
        test.blank_for(questions[row.pk]) for row in subtopics if row.pk in questions
    )
