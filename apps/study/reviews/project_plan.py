"""A project's plan, from its syllabus and its cards as they stand."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Avg, Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.projects.models import Level, Project, Subtopic
from apps.study.models import Card, Review
from apps.study.reviews import plan
from apps.study.reviews.queue import now_for

_LESSON = {Level.NEW: plan.LESSON_MINUTES, Level.PRACTISED: plan.LESSON_MINUTES // 2}


@dataclass(frozen=True)
class Outlook:
    summary: str
    fits: bool | None = None  # none without a date to come, or without daily minutes
    minutes_needed: int | None = None
    days: tuple[plan.Day, ...] = ()
    subtopics_left_out: tuple[str, ...] = ()
    new_cards_left_out: int = 0
    reviews_left_out: int = 0


def outlook(project: Project, claims: list[Subtopic]) -> Outlook:
    today, target, minutes = (
        now_for(project.owner).date(),
        project.target_date,
        project.daily_minutes,
    )
    if target is None:
        return Outlook(_("Set a target date and your minutes a day, and you get a plan."))
    if target < today:
        return Outlook(_("The target date has passed. Set a new one to get a plan."))
    work = _work(project, claims, today, today + timedelta(plan.study_days(today, target)))
    if not (work.lessons or work.new_cards or work.due or claims):
        return Outlook(_("There is nothing to plan yet. Write a syllabus or add cards."))
    needed = plan.minutes_needed(work, today, target)
    laid_out = plan.lay_out(work, today, target, minutes or needed or plan.WHOLE_DAY)
    return Outlook(
        _summary(minutes, needed, laid_out.fits),
        laid_out.fits if minutes or not needed else None,
        needed,
        tuple(day for day in laid_out.days if day.minutes),
        tuple(laid_out.lessons_left),
        laid_out.new_cards_left,
        laid_out.reviews_left,
    )


def _work(project: Project, claims: list[Subtopic], today: date, end: date) -> plan.Work:
    uncovered = [row for row in claims if row.listed and not row.covered_at]
    lessons = [plan.Lesson(row.title, _LESSON.get(Level(row.level), 0)) for row in uncovered]
    cards = project.cards.filter(status=Card.Status.ACTIVE)
    # At the retention that we schedule for, a card's stability is its interval.
    due = cards.filter(due_on__lt=end).values_list("due_on").annotate(Count("pk"), Avg("stability"))
    done = Review.objects.filter(owner=project.owner_id, day=today, project=project)
    started = dict(done.exclude(rating=None).values_list("first").annotate(Count("pk")))
    return plan.Work(
        lessons=[lesson for lesson in lessons if lesson.minutes],
        new_cards=cards.filter(due_on=None).count(),
        due=[plan.Due(day, count, interval or 0) for day, count, interval in due],
        started_today=started.get(True, 0),
        reviewed_today=started.get(False, 0),
    )


def _summary(minutes: int | None, needed: int | None, fits: bool) -> str:
    if needed is None:
        return _("This does not fit, even in whole days. Move the date or leave something out.")
    values = {"needed": _minutes(needed), "minutes": _minutes(minutes or 0)}
    if not minutes:
        return _("To be ready in time, you need about %(needed)s a day.") % values
    if fits:
        return _("It fits: you need about %(needed)s a day, and you have %(minutes)s.") % values
    sentence = _(
        "This does not fit into %(minutes)s a day: it needs about %(needed)s. "
        "Study longer, move the date or leave something out."
    )
    return sentence % values


def _minutes(count: int) -> str:
    return ngettext("%(count)s minute", "%(count)s minutes", count) % {"count": count}
