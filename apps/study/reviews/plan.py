"""Fit what is left to learn and to review into the days before a target date."""

from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import ceil
from typing import NamedTuple

REVIEW_SECONDS = 20
NEW_CARD_SECONDS = 45
LESSON_MINUTES = 25
REVISION_MINUTES = 15
NEW_A_DAY = 20
MAX_PLAN_DAYS = 366
WHOLE_DAY = 24 * 60
_MIN_LESSON = 5
_FIRST_INTERVAL = 2
# FSRS grows an interval faster after a pass; the lower figure leaves room for lapses.
_GROWTH = 2.5


class Lesson(NamedTuple):
    title: str
    minutes: int
    revision: bool = False


class Due(NamedTuple):
    """Cards that come back on one day, and their usual interval."""

    day: date
    cards: int
    interval: float


@dataclass(frozen=True)
class Work:
    lessons: Sequence[Lesson] = ()
    new_cards: int = 0
    due: Sequence[Due] = ()
    started_today: int = 0  # new cards
    reviewed_today: int = 0  # other answers
    weakest: Sequence[str] = ()  # titles to revise on the last day, the weakest first
    must_revise: bool = False  # the plan fits only if the first of them gets its time

    @property
    def spent_today(self) -> int:
        return self.started_today * NEW_CARD_SECONDS + self.reviewed_today * REVIEW_SECONDS


@dataclass
class Day:
    day: date
    reviews: int = 0
    new_cards: int = 0
    lessons: list[Lesson] = field(default_factory=list)

    @property
    def minutes(self) -> int:
        seconds = self.reviews * REVIEW_SECONDS + self.new_cards * NEW_CARD_SECONDS
        return ceil(seconds / 60) + sum(lesson.minutes for lesson in self.lessons)


@dataclass(frozen=True)
class Plan:
    days: list[Day]
    lessons_left: list[str]
    new_cards_left: int
    reviews_left: int

    @property
    def fits(self) -> bool:
        return not (self.lessons_left or self.new_cards_left or self.reviews_left)


def study_days(today: date, target: date) -> int:
    """The target day itself is for studying only when it is today."""
    return min(max(1, (target - today).days), MAX_PLAN_DAYS)


def new_cards_for(waiting: int, started: int, days: int | None, spare: int | None) -> int:
    """New cards to start on a day: 20, more if a date asks for it, and only while time is left."""
    pace = max(NEW_A_DAY, ceil((waiting + started) / days)) if days else NEW_A_DAY
    affordable = waiting if spare is None else spare // NEW_CARD_SECONDS
    return max(0, min(waiting, pace - started, affordable))


def lay_out(work: Work, today: date, target: date, daily_minutes: int) -> Plan:
    """Each day takes its reviews first, then new cards, then lessons in their order.

    What is left of the last day goes to the weakest subtopics.
    """
    count = study_days(today, target)
    calendar = _Calendar(count)
    for due in work.due:
        calendar.add(max(0, (due.day - today).days), due.cards, due.interval)
    lessons, waiting, days = deque(work.lessons), work.new_cards, []
    for index in range(count):
        day = Day(today + timedelta(days=index))
        spare = max(0, daily_minutes * 60 - (0 if index else work.spent_today))
        day.reviews = calendar.review(index, spare // REVIEW_SECONDS)
        spare -= day.reviews * REVIEW_SECONDS
        started = 0 if index else work.started_today
        day.new_cards = new_cards_for(waiting, started, count - index, spare)
        waiting -= day.new_cards
        calendar.add(index + _FIRST_INTERVAL, day.new_cards, _FIRST_INTERVAL)
        day.lessons = _take(lessons, (spare - day.new_cards * NEW_CARD_SECONDS) // 60)
        days.append(day)
    left = [lesson.title for lesson in lessons]
    spare_minutes = (spare - day.new_cards * NEW_CARD_SECONDS) // 60
    if not left and not _revise(work, day, spare_minutes) and work.must_revise:
        left = [work.weakest[0]]
    return Plan(days, left, waiting, calendar.cards[count])


def minutes_needed(work: Work, today: date, target: date) -> int | None:
    """The fewest daily minutes with which everything fits, or None if whole days would not do."""
    options = range(1, WHOLE_DAY + 1)
    found = bisect_left(options, True, key=lambda each: lay_out(work, today, target, each).fits)
    return options[found] if found < len(options) else None


def _revise(work: Work, day: Day, minutes: int) -> bool:
    """Add revisions to the day while they fit, and say whether the weakest is gone over on it."""
    taught = {lesson.title for lesson in day.lessons}
    room = (minutes - sum(lesson.minutes for lesson in day.lessons)) // REVISION_MINUTES
    titles = [title for title in work.weakest if title not in taught][:room]
    day.lessons += [Lesson(title, REVISION_MINUTES, revision=True) for title in titles]
    return not work.weakest or work.weakest[0] in {*taught, *titles}


def _take(lessons: deque[Lesson], minutes: int) -> list[Lesson]:
    taken = []
    while lessons and minutes >= min(_MIN_LESSON, lessons[0].minutes):
        title, needed, _revision = lessons.popleft()
        taken.append(Lesson(title, min(needed, minutes)))
        if needed > minutes:
            lessons.appendleft(Lesson(title, needed - minutes))
        minutes -= taken[-1].minutes
    return taken


class _Calendar:
    """Reviews by day. The slot after the last day collects those that found no time."""

    def __init__(self, days: int) -> None:
        self.days = days
        self.cards = [0] * (days + 1)
        self.intervals = [0.0] * (days + 1)  # summed

    def add(self, index: int, cards: int, interval: float) -> None:
        if index < self.days:
            self.cards[index] += cards
            self.intervals[index] += cards * interval

    def review(self, index: int, most: int) -> int:
        due = self.cards[index]
        if not due:
            return 0
        done, interval = min(due, most), self.intervals[index] / due
        following = max(_FIRST_INTERVAL, min(interval * _GROWTH, MAX_PLAN_DAYS))
        self.add(index + round(following), done, following)
        self.cards[index + 1] += due - done
        self.intervals[index + 1] += (due - done) * interval
        return done
