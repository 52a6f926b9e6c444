"""An assignment's life: assigning it, following the teacher's edits, withdrawing it."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.classes.access import is_assigned, open_works, works_of
from apps.classes.assignments.copies import Content, content_of, update_copies
from apps.classes.models import Assignment, Quote, Role, SchoolClass, Work
from apps.core.errors import Conflict
from apps.jobs.lifecycle import submit
from apps.jobs.models import Job, Status
from apps.jobs.run import Run
from apps.projects.models import Attempt, Project
from apps.sessions.models import Message
from apps.study.cards.sharing import pass_on_cards, reclaim_cards, release_cards, share_cards
from apps.study.models import Card

CARDS_JOB, LATE_CARDS_JOB = "classes.cards", "classes.late_cards"


def lock(class_id: int) -> None:
    """Held by whatever changes a class's members or copies, so that no pupil is missed."""
    list(SchoolClass.objects.select_for_update(no_key=True).filter(pk=class_id))


def live() -> QuerySet[Assignment]:
    return Assignment.objects.filter(withdrawn_at=None)


def assignable_by(teacher: User) -> QuerySet[Project]:
    return Project.objects.of(teacher).exclude(pk__in=works_of(teacher).values("project"))


@transaction.atomic
def assign(school_class: SchoolClass, source: Project, due_on: date | None = None) -> Assignment:
    """Give each pupil a project of their own. A withdrawn assignment of it is taken up again."""
    lock(school_class.pk)
    if is_assigned(source.pk):
        raise Conflict("assigned_work", _("This project was assigned to you. Choose your own."))
    assignment, is_new = school_class.assignments.get_or_create(source=source)
    if not (is_new or assignment.withdrawn_at):
        detail = _("%(name)s has this project already. Change its due date on its board.")
        raise Conflict("already_assigned", detail % {"name": school_class.name})
    source.refresh_from_db()
    assignment.title, assignment.content = source.topic, asdict(content_of(source))
    assignment.due_on, assignment.withdrawn_at = due_on, None
    assignment.save()
    pupils = school_class.memberships.filter(role=Role.PUPIL).values_list("user", flat=True)
    hand_out(assignment, list(pupils))
    return assignment


def hand_out(assignment: Assignment, pupil_ids: Sequence[int]) -> None:
    """Call it with the class locked."""
    earlier = assignment.works.filter(pupil__in=pupil_ids).exclude(ended_at=None)
    _used_in_private(earlier).delete()  # those projects stay personal, and the pupil gets another
    resumed = list(earlier)
    earlier.update(ended_at=None)
    reclaim_cards([work.project_id for work in resumed])

    content = Content(**assignment.content)
    served = set(assignment.works.values_list("pupil", flat=True))
    projects = Project.objects.bulk_create(
        Project(owner_id=pk, **content.fields) for pk in pupil_ids if pk not in served
    )
    works = Work.objects.bulk_create(
        Work(assignment=assignment, pupil_id=project.owner_id, project=project)
        for project in projects
    )
    update_copies(works, assignment.source, Content(content.fields), content)
    # What these pupils last got is unknown, so every part counts as changed.
    unknown = Content(subtopics=[[]], exercises=[[]], materials=[""])
    update_copies(resumed, assignment.source, unknown, content)
    if assignment.source:
        if (works or resumed) and assignment.source.cards.exists():
            queue_cards(assignment.source)
    elif Card.objects.filter(project__in=_projects(assignment), origin=Card.Origin.SHARED).exists():
        for work in (*works, *resumed):
            submit(work.pupil, LATE_CARDS_JOB, {"work_id": work.pk}, subject=assignment.title)


def _projects(assignment: Assignment) -> QuerySet[Work, int]:
    return open_works().filter(assignment=assignment).values_list("project", flat=True)


def _used_in_private(works: QuerySet[Work]) -> QuerySet[Work]:
    since = {"created_at__gt": OuterRef("ended_at")}
    cards = Card.objects.filter(project=OuterRef("project"))
    return works.filter(
        Exists(Message.objects.filter(session__project=OuterRef("project"), **since))
        | Exists(Attempt.objects.filter(subtopic__project=OuterRef("project"), **since))
        | Exists(cards.filter(**since))
        | Exists(cards.filter(edited_at__gt=OuterRef("ended_at")))
    )


def follow(source_id: int) -> None:
    """Pass on what has changed in this project, if it is assigned."""
    for pk, class_id in live().filter(source=source_id).values_list("pk", "school_class"):
        with transaction.atomic():
            lock(class_id)
            assignment = live().select_related("source").filter(pk=pk).first()
            if not (assignment and assignment.source):
                continue
            old, new = Content(**assignment.content), content_of(assignment.source)
            if new != old:
                assignment.title, assignment.content = assignment.source.topic, asdict(new)
                assignment.save(update_fields=["title", "content"])
                works = list(open_works().filter(assignment=assignment))
                update_copies(works, assignment.source, old, new)


def follow_cards(source_id: int) -> None:
    assignment = live().filter(source=source_id).select_related("source").first()
    if assignment and assignment.source:
        queue_cards(assignment.source)


def queue_cards(source: Project) -> None:
    """Cards are copied pupil by pupil, which is too slow for a request."""
    # Only a job that has not started is sure to see the latest change.
    waiting = Job.objects.filter(owner=source.owner_id, kind=CARDS_JOB, status=Status.PENDING)
    if not waiting.filter(payload__project_id=source.pk).exists():
        submit(source.owner, CARDS_JOB, {"project_id": source.pk}, subject=source.topic)


def copy_cards(run: Run) -> None:
    if source := Project.objects.filter(pk=run.payload["project_id"]).first():
        works = open_works().filter(assignment__source=source).select_related("project")
        share_cards(source, (work.project for work in works))
        ended = Work.objects.filter(assignment__source=source).exclude(ended_at=None)
        release_cards(ended.values_list("project", flat=True))  # some may have ended meanwhile


def copy_late_cards(run: Run) -> None:
    """For a pupil who joined after the teacher's project was deleted."""
    if work := open_works().filter(pk=run.payload["work_id"]).first():
        titles = {title for _pk, title in Content(**work.assignment.content).subtopics}
        pass_on_cards(_projects(work.assignment), work.project, titles)
        if not open_works().filter(pk=work.pk).exists():  # it has ended meanwhile
            release_cards([work.project_id])


def set_due_date(assignment: Assignment, due_on: date | None) -> None:
    assignment.due_on = due_on
    assignment.save(update_fields=["due_on"])


@transaction.atomic
def withdraw(assignment: Assignment) -> None:
    lock(assignment.school_class_id)
    assignment.withdrawn_at, assignment.analysed_to = timezone.now(), None
    assignment.save(update_fields=["withdrawn_at", "analysed_to"])
    release(assignment.works.all())
    assignment.misconceptions.all().delete()


def release(works: QuerySet[Work]) -> None:
    """The pupils keep their projects, which no teacher sees any more."""
    Quote.objects.filter(work__in=works).delete()
    release_cards(works.values_list("project", flat=True))
    works.filter(ended_at=None).update(ended_at=timezone.now())
