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
_MAX_REVISIONS = 3


@dataclass(frozen=True)
class Outlook:
    summary: str
    fits: bool | None = None  # none without a date to come, daily minutes or a syllabus
    minutes_needed: int | None = None
    days: tuple[plan.Day, ...] = ()
    subtopics_left_out: tuple[str, ...] = ()
    new_cards_left_out: int = 0
    reviews_left_out: int = 0


def outlook(project: Project, subtopics: list[Subtopic]) -> Outlook:
    today = now_for(project.owner).date()
    target, minutes = project.target_date, project.daily_minutes
    if target is None:
        return Outlook(_("Set a target date and your minutes a day, and you get a plan."))
    if target < today:
        return Outlook(_("The target date has passed. Set a new one to get a plan."))
    work = _work(project, subtopics, today, today + timedelta(plan.study_days(today, target)))
    if not (work.lessons or work.new_cards or work.due or subtopics):
        return Outlook(_("There is nothing to plan yet. Write a syllabus or add cards."))
    needed = plan.minutes_needed(work, today, target)
    laid_out = plan.lay_out(work, today, target, minutes or needed or plan.WHOLE_DAY)
    has_syllabus = any(row.listed and not row.provisional for row in subtopics)
    if has_syllabus or not laid_out.fits:
        summary = _summary(minutes, needed, laid_out.fits)
        fits = laid_out.fits if minutes or not needed else None
    else:
        fits = None
        summary = _(
            "Without a syllabus, this plan covers only what you have begun, and cannot tell "
            "whether you will be ready. Write or draft a syllabus."
        )
    return Outlook(
        summary,
        fits,
        needed,
        tuple(day for day in laid_out.days if day.minutes),
        tuple(laid_out.lessons_left),
        laid_out.new_cards_left,
        laid_out.reviews_left,
    )


def _work(project: Project, subtopics: list[Subtopic], today: date, end: date) -> plan.Work:
    rows = [row for row in subtopics if row.listed or row.needs_work]
    rows.sort(key=lambda row: not row.needs_work)
    lessons = [plan.Lesson(row.title or project.topic, _lesson_minutes(row)) for row in rows]
    weak = [row for row in rows if row.needs_work or row.level != Level.RETAINED]
    weak.sort(key=lambda row: (not row.needs_work, Level.values.index(row.level)))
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
        weakest=[row.title or project.topic for row in weak[:_MAX_REVISIONS]],
        must_revise=any(row.needs_work for row in weak),
    )


def _lesson_minutes(subtopic: Subtopic) -> int:
    if subtopic.needs_work:
        return plan.LESSON_MINUTES
    return 0 if subtopic.covered_at else _LESSON.get(Level(subtopic.level), 0)


def _summary(minutes: int | None, needed: int | None, fits: bool) -> str:
    if needed is None:
        return _("This does not fit, even in whole days. Move the date or leave something out.")
    values = {"needed": _minutes(needed), "minutes": _minutes(minutes or 0)}
    if not minutes:
        return _("To be ready in time, you need about %(needed)s a day.") % values
    if fits:
        return (
            _(
                "It fits: about %(needed)s a day would do. "
                "The plan uses your %(minutes)s to be ready early."
            )
            % values
        )
    sentence = _(
        "This does not fit into %(minutes)s a day: it needs about %(needed)s. "
        "Study longer, move the date or leave something out."
    )
    return sentence % values


def _minutes(count: int) -> str:
    return ngettext("%(count)s minute", "%(count)s minutes", count) % {"count": count}
