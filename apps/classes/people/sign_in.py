"""A teacher's help with signing in. Whoever sets a password can read all of that account."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from apps.accounts import backend, password_links
from apps.accounts.models import User
from apps.accounts.password_links import Card
from apps.classes.access import office_holders, open_works
from apps.classes.models import Membership, Role, SchoolClass
from apps.core.errors import Forbidden
from apps.sessions.models import Message, Session


def ordinary_pupils(school_class: SchoolClass) -> QuerySet[Membership]:
    """Those who hold no office anywhere."""
    return (
        school_class.memberships.filter(role=Role.PUPIL, user__is_active=True)
        .filter(user__is_owner=False, user__is_staff=False, user__is_superuser=False)
        .exclude(user__in=office_holders())
    )


def in_teachers_care(school_class: SchoolClass) -> QuerySet[User]:
    """Those whose password a teacher may replace. To start the class's work is to accept it.

    What a pupil did before they last left the class is no consent to being added again.
    """
    projects = open_works().filter(assignment__school_class=school_class).values("project")
    pupil, since = OuterRef("user"), Q(created_at__gt=OuterRef("created_at"))
    started = Session.objects.filter(since, project__in=projects, owner=pupil)
    wrote = Message.objects.filter(
        since, session__project__in=projects, session__owner=pupil, role=Message.Role.USER
    )
    agreed = ordinary_pupils(school_class).filter(
        Q(accepted=True) | Exists(started) | Exists(wrote)
    )
    return User.objects.filter(pk__in=agreed.values("user"))


def unlock(school_class: SchoolClass, pupil: User) -> None:
    _require_ordinary(school_class, pupil)
    backend.unlock(pupil)


def password_card(teacher: User, school_class: SchoolClass, pupil: User) -> Card:
    _require_ordinary(school_class, pupil)
    if not in_teachers_care(school_class).filter(pk=pupil.pk).exists():
        detail = _(
            "%(name)s had an account before, and has not accepted this class or started its work. "
            "Until then, only a superuser can issue a password link."
        )
        raise Forbidden("not_accepted", detail % {"name": pupil.name})
    return password_links.issue_cards([pupil], teacher, password_links.LINK_LASTS)[0]


def never_signed_in(school_class: SchoolClass) -> list[User]:
    pupils = in_teachers_care(school_class).filter(last_login=None).order_by("display_name")
    return [pupil for pupil in pupils if not pupil.has_usable_password()]


def first_cards(teacher: User, school_class: SchoolClass) -> Sequence[Card]:
    """New cards for those who have not signed in yet. Their earlier ones stop working."""
    return password_links.issue_cards(never_signed_in(school_class), teacher)


def _require_ordinary(school_class: SchoolClass, pupil: User) -> None:
    if not ordinary_pupils(school_class).filter(user=pupil).exists():
        detail = _(
            "A teacher cannot do this for a teacher, an owner, staff or a safeguarding contact."
        )
        raise Forbidden("not_a_pupil", detail)
