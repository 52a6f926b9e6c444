"""Classes and their members."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.accounts import joining
from apps.accounts.models import Invite, PasswordLink, User
from apps.accounts.password_links import is_in_use, revoke_delegated_links
from apps.classes.assignments import lifecycle
from apps.classes.models import Membership, Role, SchoolClass, Work
from apps.core.errors import AppError, Conflict, Forbidden

MAX_PUPILS = 500
LINK_USES = 100


def require_owner(user: User) -> None:
    if not (user.is_owner and user.organization_id):
        detail = _("Only an owner of your organization creates classes and names their teachers.")
        raise Forbidden("owners_only", detail)


@transaction.atomic
def create_class(owner: User, name: str) -> SchoolClass:
    require_owner(owner)
    assert owner.organization
    school_class = owner.organization.classes.create(name=name)
    school_class.memberships.create(user=owner, role=Role.TEACHER)
    return school_class


@transaction.atomic
def rename(school_class: SchoolClass, name: str) -> None:
    school_class.name = name
    school_class.save(update_fields=["name"])
    Invite.objects.filter(pk=school_class.invite_id or 0).update(group_name=name)


@transaction.atomic
def delete_class(by: User, school_class: SchoolClass) -> None:
    """Its pupils keep their accounts and their projects."""
    require_owner(by)
    lifecycle.lock(school_class.pk)
    for membership in school_class.memberships.filter(role=Role.TEACHER):
        end(membership)
    close_link(school_class)
    school_class.delete()


def members_of(school_class: SchoolClass) -> QuerySet[Membership]:
    return school_class.memberships.select_related("user")


def pupils_of(school_class: SchoolClass) -> QuerySet[User]:
    pupils = school_class.memberships.filter(role=Role.PUPIL)
    return User.objects.filter(pk__in=pupils.values("user"))


def member_named(organization_id: int, username: str) -> User:
    if user := User.named(username).filter(organization=organization_id, is_active=True).first():
        return user
    detail = _("Your organization has no active member with the username “%(name)s”.")
    raise AppError("unknown_user", detail % {"name": username})


@transaction.atomic
def add_member(by: User, school_class: SchoolClass, username: str, role: str) -> Membership:
    """Adding somebody again with the other role changes their role."""
    lifecycle.lock(school_class.pk)
    user = member_named(school_class.organization_id, username)
    present = school_class.memberships.filter(user=user).first()
    if present and present.role == role:
        return present
    if present or role == Role.TEACHER:
        require_owner(by)
    if present:
        end(present)
    if role == Role.TEACHER:
        revoke_delegated_links(user)  # or a former teacher of theirs could get into the account
        return school_class.memberships.create(user=user, role=role)
    enrol(school_class, [user], unasked=[user])
    return members_of(school_class).get(user=user)


@transaction.atomic
def enrol(school_class: SchoolClass, users: Sequence[User], unasked: Sequence[User] = ()) -> None:
    """Make them pupils, with every open assignment. The `unasked` had accounts, and no say."""
    lifecycle.lock(school_class.pk)
    present = dict(school_class.memberships.values_list("user", "role"))
    new = [user for user in users if user.pk not in present]
    if len(new) + list(present.values()).count(Role.PUPIL) > MAX_PUPILS:
        raise Conflict(
            "class_full", _("A class has at most %(most)s pupils.") % {"most": MAX_PUPILS}
        )
    to_ask = {user.pk for user in unasked if is_in_use(user)}
    Membership.objects.bulk_create(
        Membership(
            school_class=school_class, user=user, role=Role.PUPIL, accepted=user.pk not in to_ask
        )
        for user in new
    )
    for assignment in lifecycle.live().filter(school_class=school_class).select_related("source"):
        lifecycle.hand_out(assignment, [user.pk for user in new])


def accept(pupil: User, school_class: SchoolClass) -> None:
    school_class.memberships.filter(user=pupil).update(accepted=True)


@transaction.atomic
def remove_member(by: User, membership: Membership, replace_link: bool = False) -> None:
    if membership.role == Role.TEACHER and membership.user_id != by.pk:
        require_owner(by)
    end(membership)
    if replace_link and open_link(membership.school_class):
        new_link(membership.school_class)


@transaction.atomic
def end(membership: Membership) -> None:
    school_class, user = membership.school_class, membership.user
    lifecycle.lock(school_class.pk)
    if membership.role == Role.TEACHER:
        school_class.assignments.filter(source__owner=user).update(source=None)
        issued = PasswordLink.objects.filter(issued_by=user, user__in=pupils_of(school_class))
    else:
        teachers = school_class.memberships.filter(role=Role.TEACHER).values("user")
        issued = PasswordLink.objects.filter(issued_by__in=teachers, user=user)
    issued.filter(used_at=None).delete()
    lifecycle.release(Work.objects.filter(assignment__school_class=school_class, pupil=user))
    Membership.objects.filter(pk=membership.pk).delete()


def open_link(school_class: SchoolClass) -> Invite | None:
    return joining.usable_invites().filter(pk=school_class.invite_id or 0).first()


@transaction.atomic
def new_link(school_class: SchoolClass) -> Invite:
    """The earlier link stops working."""
    close_link(school_class)
    school_class.invite = joining.invite(school_class.organization, LINK_USES, school_class.name)
    school_class.save(update_fields=["invite"])
    return school_class.invite


@transaction.atomic
def close_link(school_class: SchoolClass) -> None:
    lifecycle.lock(school_class.pk)
    Invite.objects.filter(
        pk__in=SchoolClass.objects.filter(pk=school_class.pk).values("invite")
    ).delete()
    school_class.invite = None


def attended_by(pupil: User) -> list[tuple[Membership, list[str]]]:
    """The pupil's classes, each with the names of its teachers."""
    own = list(pupil.memberships.filter(role=Role.PUPIL).select_related("school_class"))
    classes = [each.school_class_id for each in own]
    teachers = Membership.objects.filter(school_class__in=classes, role=Role.TEACHER)
    staff = list(teachers.select_related("user"))
    return [
        (each, [one.user.name for one in staff if one.school_class_id == each.school_class_id])
        for each in own
    ]
