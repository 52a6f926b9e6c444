"""Who may see what. A teacher's every view of a pupil's work starts from `works_taught_by`."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.accounts.models import User
from apps.classes.models import (
    Assignment,
    Membership,
    Misconception,
    Role,
    SafeguardingContact,
    SchoolClass,
    Work,
)
from apps.invitations.models import Event
from apps.projects.models import Attempt, Project
from apps.sessions.decision import Move
from apps.sessions.models import PERSONAL_SESSION, Session, Turn
from apps.sessions.record import with_conversations_marked
from apps.study.cards.models import PERSONAL_CARD
from apps.study.models import Card


def _class_ids(user: User, role: str) -> QuerySet[Membership, int]:
    return Membership.objects.filter(user=user, role=role).values_list("school_class", flat=True)


def office_holders() -> QuerySet[User]:
    """Teachers and safeguarding contacts, who read other people's words."""
    teaching = Membership.objects.filter(user=OuterRef("pk"), role=Role.TEACHER)
    named = SafeguardingContact.objects.filter(user=OuterRef("pk"))
    return User.objects.filter(Exists(teaching) | Exists(named))


def holds_office(user: User) -> bool:
    return office_holders().filter(pk=user.pk).exists()


def classes_taught_by(user: User) -> QuerySet[SchoolClass]:
    return SchoolClass.objects.filter(pk__in=_class_ids(user, Role.TEACHER))


def classes_managed_by(user: User) -> QuerySet[SchoolClass]:
    """An owner manages the members of every class, and sees work only where they teach."""
    if user.is_owner:
        return SchoolClass.objects.filter(organization=user.organization_id or 0)
    return classes_taught_by(user)


def classes_of(user: User) -> QuerySet[SchoolClass]:
    attended = SchoolClass.objects.filter(pk__in=_class_ids(user, Role.PUPIL))
    return classes_managed_by(user) | attended


def assignments_taught_by(user: User) -> QuerySet[Assignment]:
    taught = Assignment.objects.filter(school_class__in=_class_ids(user, Role.TEACHER))
    return taught.filter(withdrawn_at=None).select_related("school_class")


def assignments_of(user: User) -> QuerySet[Assignment]:
    given = Assignment.objects.filter(pk__in=works_of(user).values("assignment"))
    return assignments_taught_by(user) | given


def misconceptions_for(teacher: User) -> QuerySet[Misconception]:
    return Misconception.objects.filter(assignment__in=assignments_taught_by(teacher))


def open_works() -> QuerySet[Work]:
    return Work.objects.filter(ended_at=None)


def copies_of(sources: QuerySet[Project]) -> QuerySet[Project]:
    """The pupils' projects that follow these."""
    works = open_works().filter(assignment__source__in=sources)
    return Project.objects.filter(pk__in=works.values("project"))


def works_of(pupil: User) -> QuerySet[Work]:
    return open_works().filter(pupil=pupil)


def works_taught_by(user: User) -> QuerySet[Work]:
    return open_works().filter(assignment__school_class__in=_class_ids(user, Role.TEACHER))


def is_assigned(project_id: int) -> bool:
    return open_works().filter(project=project_id).exists()


def sessions_taught_by(user: User) -> Q:
    return Q(project__in=works_taught_by(user).values("project")) & ~PERSONAL_SESSION


def sessions_in(work: Work) -> QuerySet[Session]:
    return Session.objects.filter(project=work.project_id).exclude(PERSONAL_SESSION)


def attempts_in(works: QuerySet[Work]) -> QuerySet[Attempt]:
    """Without those of personal lessons and cards, or from a lesson's first concern on.

    The question of an answer after a concern may be the tutor's reply to that concern.
    """
    projects = works.values("project")
    concerns = Turn.objects.filter(move=Move.CARE)
    closed = concerns.filter(session__project__in=projects).values("session")
    earlier = concerns.filter(
        session=OuterRef("origin_id"), user_message__lte=OuterRef("answer_id")
    )
    sessions = Session.objects.filter(PERSONAL_SESSION, project__in=projects)
    cards = Card.objects.filter(PERSONAL_CARD, project__in=projects)
    return (
        Attempt.objects.filter(subtopic__project__in=projects)
        .exclude(origin=Attempt.Origin.LESSON, origin_id__in=sessions.values("pk"))
        .exclude(Q(origin=Attempt.Origin.LESSON, origin_id__in=closed) & Q(Exists(earlier)))
        .exclude(origin=Attempt.Origin.REVIEW, origin_id__in=cards.values("pk"))
    )


def answers_in(work: Work, subtopic: str = "") -> QuerySet[Attempt]:
    """`subtopic` is the id of one of the teacher's, as in the board's columns."""
    answers = with_conversations_marked(attempts_in(Work.objects.filter(pk=work.pk)))
    answers = answers.select_related("subtopic")
    return answers.filter(subtopic=work.subtopics.get(subtopic, 0)) if subtopic else answers


class Roles(NamedTuple):
    teaches: bool
    is_pupil: bool
    is_contact: bool
    has_contacts: bool
    has_events: bool


def roles_of(user: User) -> Roles:
    """What every page needs to know, in one query."""
    memberships = Membership.objects.filter(user=OuterRef("pk"))
    contacts = SafeguardingContact.objects.filter(user__is_active=True)
    row = User.objects.filter(pk=user.pk).values_list(
        Exists(memberships.filter(role=Role.TEACHER)),
        Exists(memberships.filter(role=Role.PUPIL)),
        Exists(contacts.filter(user=OuterRef("pk"))),
        Exists(contacts.filter(organization=OuterRef("organization"))),
        Exists(Event.objects.filter(owner=OuterRef("pk"))),
    )
    return Roles(*next(iter(row), [False] * len(Roles._fields)))


def assigned_exercise_ids(project: Project) -> set[int]:
    """Those that a teacher set, as homework or as practice. The pupil cannot change them."""
    rows = open_works().filter(project=project).values_list("exercises", "practices__exercise_ids")
    return {pk for copies, practice in rows for pk in (*copies.values(), *(practice or ()))}
