"""What classes do when something happens in a lower app."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver
from django.utils.translation import gettext as _

from apps.accounts.models import Invite, Organization, User
from apps.accounts.signals import joined, left_organization
from apps.classes.access import assigned_exercise_ids, is_assigned, open_works
from apps.classes.assignments import lifecycle
from apps.classes.concerns.alerts import raise_concern
from apps.classes.models import SafeguardingContact, SchoolClass, Work
from apps.classes.people import members
from apps.core.errors import Conflict
from apps.materials.models import Material
from apps.projects.models import Project
from apps.projects.signals import exercises_changed, project_changed, syllabus_changed
from apps.sessions.access import is_personal
from apps.sessions.models import Session, Turn
from apps.sessions.signals import concern_raised
from apps.study.cards.signals import cards_changed
from apps.study.models import PracticeTest


@receiver([syllabus_changed, project_changed, exercises_changed])
def pass_on_edit(project: Project, **kwargs: Any) -> None:
    transaction.on_commit(partial(lifecycle.follow, project.pk), robust=True)


@receiver([post_save, post_delete], sender=Material)
def pass_on_material(instance: Material, **kwargs: Any) -> None:
    transaction.on_commit(partial(lifecycle.follow, instance.project_id), robust=True)


@receiver(cards_changed)
def pass_on_cards(project_id: int, **kwargs: Any) -> None:
    transaction.on_commit(partial(lifecycle.follow_cards, project_id), robust=True)


@receiver(syllabus_changed)
def keep_assigned_subtopics(
    project: Project, removed: list[int], renamed: Sequence[int] = (), **kwargs: Any
) -> None:
    altered = {*removed, *renamed}
    work = open_works().filter(project=project).first() if altered else None
    if work and not altered.isdisjoint(work.subtopics.values()):
        raise Conflict("assigned_work", _("Your teacher set this subtopic, so it stays."))


@receiver(exercises_changed)
def keep_assigned_exercises(project: Project, altered: int | None = None, **kwargs: Any) -> None:
    if altered and altered in assigned_exercise_ids(project):
        raise Conflict("assigned_work", _("Your teacher set this exercise, so it stays as it is."))


@receiver(project_changed)
def keep_teachers_note(project: Project, fields: set[str], **kwargs: Any) -> None:
    works = open_works().filter(project=project).select_related("assignment")
    work = works.first() if "tutor_note" in fields else None
    # A browser sends the same text back with other line ends.
    if (
        work
        and project.tutor_note.split() != work.assignment.content["fields"]["tutor_note"].split()
    ):
        raise Conflict(
            "assigned_work", _("In assigned work, the note to the tutor is the teacher's.")
        )


@receiver(pre_delete, sender=Project)
@receiver(pre_delete, sender=Session)
@receiver(pre_delete, sender=PracticeTest)
def keep_assigned_work(
    instance: Project | Session | PracticeTest, origin: Any, **kwargs: Any
) -> None:
    """Deleting it would change the marks. It still goes with the pupil's account."""
    started_at = origin.model if isinstance(origin, QuerySet) else type(origin)
    if started_at is not type(instance):
        return
    if isinstance(instance, PracticeTest) and not instance.submitted_at:
        return
    if isinstance(instance, Session) and is_personal(instance):
        return
    project_id = instance.pk if isinstance(instance, Project) else instance.project_id
    if is_assigned(project_id):
        detail = _(
            "This is assigned work. You can delete it once your teacher withdraws it, "
            "or you leave the class."
        )
        raise Conflict("assigned_work", detail)


@receiver(pre_delete, sender=SchoolClass)
def release_work(instance: SchoolClass, **kwargs: Any) -> None:
    lifecycle.release(Work.objects.filter(assignment__school_class=instance))


@receiver(joined)
def join_class(invite: Invite, user: User, **kwargs: Any) -> None:
    for school_class in SchoolClass.objects.filter(invite=invite):
        members.enrol(school_class, [user])
        members.accept(user, school_class)


@receiver(left_organization)
def leave_classes(user: User, organization: Organization, **kwargs: Any) -> None:
    for membership in user.memberships.filter(school_class__organization=organization):
        members.end(membership)
    SafeguardingContact.objects.filter(user=user).delete()


@receiver(concern_raised)
def tell_contacts(turn: Turn, concern: str, **kwargs: Any) -> None:
    raise_concern(turn, concern)
