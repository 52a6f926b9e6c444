"""Open sessions follow changes to their project, and a deleted message takes its picture along."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from apps.core.choices import Step
from apps.projects.models import Project
from apps.projects.signals import exercises_changed, project_changed, syllabus_changed
from apps.projects.syllabus import listed, uncovered
from apps.sessions import cycles
from apps.sessions.decision import Mode
from apps.sessions.homework.exercises import to_do
from apps.sessions.models import Message, Session, WorksheetPage


@receiver(syllabus_changed)
def follow_syllabus(project: Project, removed: list[int], **kwargs: Any) -> None:
    """A session whose subtopic has left the syllabus, or was a stand-in for one, moves into it."""
    outside = Q(subtopic__in=removed) | Q(subtopic__provisional=True, subtopic__listed=False)
    lessons = _open(project).filter(outside).exclude(mode=Mode.HOMEWORK)
    for session in lessons.select_for_update(of=["self"]):
        if subtopic := uncovered(project.pk).first() or listed(project.pk).first():
            if session.messages.filter(cycle=session.cycle_count).exists():
                cycles.begin_cycle(session, subtopic, asked_for=True)
            else:
                # A stand-in has no step of its own, so the session's was asked for at its start.
                asked = Step.INPUT if session.subtopic_id in removed else session.cycle_step
                cycles.take_up(session, subtopic)
                session.cycle_step = max(asked, session.cycle_step)
            session.updated_at = timezone.now()
            session.save()


@receiver(project_changed)
def follow_language(project: Project, fields: set[str], **kwargs: Any) -> None:
    if "lang" in fields:
        _open(project).update(lang=project.lang)


@receiver(exercises_changed)
def follow_exercises(project: Project, **kwargs: Any) -> None:
    """Homework whose exercise was deleted, or that was finished, goes on to one still to do."""
    idle = _open(project).filter(Q(exercise=None) | Q(offer_end=True), mode=Mode.HOMEWORK)
    for session in idle.select_for_update(of=["self"]):
        exercise = to_do(project).first()
        if exercise or not session.offer_end:
            cycles.take_up_exercise(session, exercise)
            session.cycle_count += exercise is not None  # so that the tutor opens it
            session.updated_at = timezone.now()
            session.save()


@receiver(post_delete, sender=Message)
@receiver(post_delete, sender=WorksheetPage)
def delete_picture(instance: Message | WorksheetPage, **kwargs: Any) -> None:
    if instance.picture:
        transaction.on_commit(partial(instance.picture.delete, save=False), robust=True)


def _open(project: Project) -> QuerySet[Session]:
    return Session.objects.filter(project=project, ended_at=None)
