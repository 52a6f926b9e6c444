"""A teacher's help with signing in. Whoever sets a password can read all of that account."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from apps.accounts import backend, password_links
from apps.accounts.models import User
from apps.accounts.password_links import Card
from apps.classes.access import open_works
from apps.classes.models import Membership, Role, SafeguardingContact, SchoolClass
from apps.core.errors import Forbidden
from apps.sessions.models import Session


def ordinary_pupils(school_class: SchoolClass) -> QuerySet[Membership]:
    """Those who hold no office anywhere."""
    return (
        school_class.memberships.filter(role=Role.PUPIL, user__is_active=True)
        .filter(user__is_owner=False, user__is_staff=False, user__is_superuser=False)
        .exclude(Exists(Membership.objects.filter(user=OuterRef("user"), role=Role.TEACHER)))
        .exclude(Exists(SafeguardingContact.objects.filter(user=OuterRef("user"))))
    )


def in_teachers_care(school_class: SchoolClass) -> QuerySet[User]:
    """Those whose password a teacher may replace. To start the class's work is to accept it."""
    projects = open_works().filter(assignment__school_class=school_class).values("project")
    started = Session.objects.filter(project__in=projects).values("owner")
    pupils = ordinary_pupils(school_class)
    agreed = pupils.filter(accepted=True) | pupils.filter(user__in=started)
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
