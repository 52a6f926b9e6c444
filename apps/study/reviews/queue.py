"""What is left to review today, and which card comes next."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from apps.accounts.models import User
from apps.projects.models import Project
from apps.study.models import Card, Review
from apps.study.reviews import plan

AHEAD = timedelta(days=7)


def now_for(user: User) -> datetime:
    return timezone.now().astimezone(ZoneInfo(user.timezone))


@dataclass(frozen=True)
class Counts:
    due: int
    new: int
    done: int

    @property
    def left(self) -> int:
        return self.due + self.new

    @property
    def minutes(self) -> int:
        return plan.Day(date.min, self.due, self.new).minutes


class Queue:
    """Today's cards, of one project or of all. With `more`, it goes on past the day's share."""

    def __init__(self, user: User, project: Project | None = None, more: bool = False) -> None:
        self.user, self.project, self.more = user, project, more
        self.now = now_for(user)
        self.today = self.now.date()
        whose = Q(project=project) if project else Q(owner=user)
        self.cards = Card.objects.filter(whose, status=Card.Status.ACTIVE)
        self.reviews = Review.objects.of(user).filter(whose)

    def open_review(self) -> Review | None:
        """An answer that still needs its rating: reloading must not give a second try."""
        waiting = self.reviews.filter(rating=None, card__status=Card.Status.ACTIVE)
        return waiting.select_related("card", "project").first()

    def next_cards(self, most: int) -> list[Card]:
        found: dict[int, Card] = {}
        for cards, allowed in self._in_order():
            if len(found) >= most:
                break
            share = cards.select_related("project", "subtopic")[: min(allowed or most, most)]
            found |= {card.pk: card for card in share}
        return list(found.values())[:most]

    def _in_order(self) -> list[tuple[QuerySet[Card], int | None]]:
        """Cards just missed, due cards, new cards; then those that would be due in minutes."""
        missed = self.cards.filter(owner=self.user, again_at__isnull=False).order_by("again_at")
        planned = self.cards.filter(again_at=None).order_by("due_on", "pk")
        new = Card.objects.filter(status=Card.Status.ACTIVE, due_on=None).order_by("due_on", "pk")
        midnight = self.now.replace(hour=0, minute=0, second=0, microsecond=0)
        ahead = planned.filter(due_on__lte=self.today + AHEAD).exclude(reviewed_at__gte=midnight)
        return [
            (missed.filter(again_at__lte=self.now), None),
            (planned.filter(due_on__lte=self.today), None),
            *((new.filter(project=pk), count) for pk, count in self._new.items() if count),
            *([(ahead, None)] if self.more else []),
            (missed, None),
        ]

    @cached_property
    def counts(self) -> Counts:
        due = sum(project.due for project in self._projects)  # type: ignore[attr-defined]
        return Counts(due, sum(self._new.values()), self._done.total())

    def next_day(self) -> tuple[date, int] | None:
        """The next day with reviews after today, and how many."""
        later = self.cards.filter(due_on__gt=self.today).order_by("due_on")
        day = later.values_list("due_on", flat=True).first()
        return (day, later.filter(due_on=day).count()) if day else None

    def last_rated(self) -> Review | None:
        """Imported history has no earlier state to return to."""
        rated = self.reviews.filter(day=self.today, rating__isnull=False, before__isnull=False)
        return rated.order_by("pk").last()

    @cached_property
    def _projects(self) -> list[Project]:
        def number(**conditions: object) -> Subquery:
            cards = Card.objects.filter(project=OuterRef("pk"), status=Card.Status.ACTIVE)
            return _Count(cards.filter(**conditions).values("pk"))

        projects = Project.objects.of(self.user).order_by("pk")
        projects = projects.filter(pk=self.project.pk) if self.project else projects
        return list(projects.annotate(due=number(due_on__lte=self.today), new=number(due_on=None)))

    @cached_property
    def _done(self) -> Counter[tuple[int, bool]]:
        """Today's answers, by project and by whether they started a new card."""
        rated = self.reviews.filter(day=self.today, rating__isnull=False)
        rows = rated.values_list("project", "first").annotate(Count("pk"))
        return Counter({(project, first): count for project, first, count in rows})

    @cached_property
    def _new(self) -> dict[int, int]:
        return {project.pk: self._new_in(project) for project in self._projects}

    def _new_in(self, project: Project) -> int:
        waiting, due = project.new, project.due  # type: ignore[attr-defined]
        if self.more:
            return waiting
        started, days, spare = self._done[project.pk, True], None, None
        if project.target_date and project.target_date >= self.today:
            days = plan.study_days(self.today, project.target_date)
        if project.daily_minutes:
            taken = plan.Work(
                started_today=started, reviewed_today=self._done[project.pk, False] + due
            )
            spare = project.daily_minutes * 60 - taken.spent_today
        return plan.new_cards_for(waiting, started, days, spare)


class _Count(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) counted)"
