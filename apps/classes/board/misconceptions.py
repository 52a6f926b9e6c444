"""What the class gets wrong: one model call groups the mistakes, and each quote is checked."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils.text import Truncator
from django.utils.translation import get_language_info
from django.utils.translation import gettext as _
from pydantic import BaseModel

from apps.accounts.models import User
from apps.classes.access import assignments_taught_by, attempts_in
from apps.classes.assignments.lifecycle import lock
from apps.classes.board.grid import MISSED, works_in
from apps.classes.models import Assignment, Misconception, Practice, Quote
from apps.core.choices import current_language
from apps.core.errors import AppError, Conflict
from apps.core.quoting import quoted, storable
from apps.generations.actions import action_of, submit_action
from apps.generations.call import Call, Unusable
from apps.generations.gateway import ask
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.projects.models import TITLE_LENGTH, Attempt, Exercise
from apps.prompts.library import prompt
from apps.providers.types import Message
from apps.sessions.homework.exercises import MAX_LENGTH, add_sheet
from apps.sessions.record import without_figures
from apps.sessions.verdict import quote_in

JOB = "classes.misconceptions"
MAX_GROUPS, MAX_ANSWERS, MAX_EXERCISES, MAX_TOKENS = 5, 150, 3, 6000
_EXCERPT, _QUOTE_LENGTH = 400, 240  # characters


class Cited(BaseModel):
    number: int
    quote: str


class Group(BaseModel):
    title: str
    explanation: str
    answers: list[Cited]
    exercises: list[str]


class Grouping(BaseModel):
    misconceptions: list[Group]


def mistakes_in(assignment: Assignment) -> QuerySet[Attempt]:
    return attempts_in(works_in(assignment)).filter(outcome__in=MISSED).exclude(words="")


def request_grouping(teacher: User, assignment: Assignment) -> Job:
    """It counts as one of the teacher's generations."""
    if not (answers := _sample(assignment)):
        raise Conflict("no_mistakes", _("Nobody has given a wrong answer yet."))
    return submit_action(
        teacher,
        JOB,
        {"assignment_id": assignment.pk},
        expected=_call(assignment, answers).max_usage,
        url=assignment.get_absolute_url(),
        subject=assignment.title,
        once=True,
    )


def last_job(teacher: User, assignment: Assignment) -> Job | None:
    jobs = Job.objects.filter(owner=teacher, kind=JOB, payload__assignment_id=assignment.pk)
    return jobs.order_by("pk").last()


def group_mistakes(run: Run) -> dict[str, Any]:
    found = run.checkpoint("groups", lambda: _ask(run))
    return run.store("stored", lambda: _replace(_assignment_of(run), **found))


def _assignment_of(run: Run) -> Assignment:
    if found := assignments_taught_by(run.user).filter(pk=run.payload["assignment_id"]).first():
        return found
    raise AppError("not_found", _("This assignment has been withdrawn."))


def _sample(assignment: Assignment) -> list[Attempt]:
    """Each pupil's latest mistake, then each one's last but one, and so on."""
    recency = Window(RowNumber(), partition_by=F("subtopic__project"), order_by="-pk")
    ranked = mistakes_in(assignment).annotate(recency=recency).order_by("recency", "-pk")
    return sorted(ranked.select_related("subtopic")[:MAX_ANSWERS], key=lambda each: each.pk)


def _call(assignment: Assignment, answers: list[Attempt]) -> Call:
    pupils: dict[int, int] = {}  # the model is told no names
    rows = [
        {
            "number": number,
            "pupil": pupils.setdefault(answer.subtopic.project_id, len(pupils) + 1),
            "question": without_figures(answer.question)[-_EXCERPT:],
            "words": answer.words[:_EXCERPT],
            "mistakes": answer.mistakes[:3],
        }
        for number, answer in enumerate(answers, 1)
    ]
    content = f"{quoted('unit', assignment.content['fields'])}\n{quoted('answers', rows)}"
    language = get_language_info(current_language())["name"]
    system = prompt("classes.misconceptions", language=language, most=MAX_GROUPS)
    return Call("misconceptions", system, [Message("user", content)], MAX_TOKENS)


def _ask(run: Run) -> dict[str, Any]:
    assignment = _assignment_of(run)
    answers = _sample(assignment)

    def check(grouping: Grouping) -> None:
        groups = grouping.misconceptions
        if groups and not any(verified_quotes(group, answers) for group in groups):
            detail = _("The model quoted words that no pupil wrote. Try again.")
            raise Unusable(detail, ['No quote is copied exactly from its answer\'s "words".'])

    call = _call(assignment, answers)
    # Not cached: a pupil's words must go with their account.
    answer = ask(action_of(run), call, Grouping, check=check, repair=True, cached=False)
    groups = [
        {
            "title": " ".join(storable(group.title).split())[:TITLE_LENGTH],
            "explanation": storable(group.explanation).strip()[:MAX_LENGTH],
            "exercises": [
                storable(text).strip()[:MAX_LENGTH] for text in group.exercises if text.strip()
            ][:MAX_EXERCISES],
            "quotes": list(quotes.items()),
        }
        for group in answer.value.misconceptions
        if group.title.strip() and (quotes := verified_quotes(group, answers))
    ]
    return {"groups": groups[:MAX_GROUPS], "newest": max((a.pk for a in answers), default=0)}


def verified_quotes(group: Group, answers: list[Attempt]) -> dict[int, str]:
    """By attempt. An answer is left out unless it holds the words that are quoted from it."""
    quotes = {}
    for cited in group.answers:
        if 1 <= cited.number <= len(answers):
            answer = answers[cited.number - 1]
            if quote := quote_in(answer.words, cited.quote):
                quotes[answer.pk] = Truncator(quote).chars(_QUOTE_LENGTH)
    return quotes


def _replace(assignment: Assignment, groups: list[dict[str, Any]], newest: int) -> dict[str, Any]:
    lock(assignment.school_class_id)
    works = dict(works_in(assignment).values_list("project", "pk"))
    cited = [pk for group in groups for pk, _text in group["quotes"]]
    projects = dict(
        mistakes_in(assignment).filter(pk__in=cited).values_list("pk", "subtopic__project")
    )
    assignment.misconceptions.all().delete()
    for group in groups:
        fields = {name: group[name] for name in ("title", "explanation", "exercises")}
        misconception = assignment.misconceptions.create(**fields)
        Quote.objects.bulk_create(
            Quote(
                misconception=misconception, work_id=works[projects[pk]], attempt_id=pk, text=text
            )
            for pk, text in group["quotes"]
            if pk in projects
        )
    assignment.analysed_to = newest
    assignment.save(update_fields=["analysed_to"])
    return {"assignment_id": assignment.pk, "misconceptions": len(groups)}


@dataclass
class Holder:
    """A pupil who shows a misconception."""

    pupil: User
    quotes: list[Quote] = field(default_factory=list)
    practice_given: int = 0  # exercises
    practice_done: int = 0


@dataclass
class Finding:
    misconception: Misconception
    pupils: list[Holder]

    @property
    def without_practice(self) -> list[Holder]:
        return [holder for holder in self.pupils if not holder.practice_given]


def findings_of(assignment: Assignment) -> list[Finding]:
    """The most widely shared first. An answer that was overruled as right no longer counts."""
    works = works_in(assignment)
    quotes = Quote.objects.filter(work__in=works, attempt__outcome__in=MISSED)
    practices = Practice.objects.filter(work__in=works)
    given = {(each.misconception_id, each.work_id): each.exercise_ids for each in practices}
    solved = Exercise.objects.filter(project__in=works.values("project"), done=True)
    done = set(solved.values_list("pk", flat=True))
    holders: dict[int, dict[int, Holder]] = defaultdict(dict)
    for quote in quotes.select_related("work__pupil").defer("work__subtopics").order_by("-attempt"):
        ids = given.get((quote.misconception_id, quote.work_id), [])
        new = Holder(quote.work.pupil, [], len(ids), len(done.intersection(ids)))
        holders[quote.misconception_id].setdefault(quote.work_id, new).quotes.append(quote)
    findings = [
        Finding(each, sorted(holders[each.pk].values(), key=lambda holder: holder.pupil.name))
        for each in assignment.misconceptions.order_by("pk")
        if holders[each.pk]
    ]
    return sorted(findings, key=lambda finding: -len(finding.pupils))


@transaction.atomic
def assign_practice(misconception: Misconception) -> list[User]:
    """Add its exercises to the homework of just its pupils, once. Returns who got them now."""
    assignment = misconception.assignment
    lock(assignment.school_class_id)
    if not misconception.exercises:
        raise Conflict("no_exercises", _("The model wrote no exercises for this. Group again."))
    findings = [each for each in findings_of(assignment) if each.misconception == misconception]
    works = [holder.quotes[0].work for each in findings for holder in each.without_practice]
    for work in works:
        ids = [exercise.pk for exercise in add_sheet(work.project, misconception.exercises)]
        work.practices.create(misconception=misconception, exercise_ids=ids)
    return [work.pupil for work in works]
