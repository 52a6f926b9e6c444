from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import fsrs
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.study.reviews.plan import Due, Lesson, Work, lay_out, minutes_needed
from apps.study.reviews.schedule import Memory, Rating, after

MEXICO = ZoneInfo("America/Mexico_City")
MONDAY = date(2027, 3, 1)


@given(st.lists(st.sampled_from(Rating), min_size=1, max_size=8))
def test_reviews_on_time_get_the_intervals_of_fsrs(ratings):
    step = [timedelta(minutes=10)]
    library = fsrs.Scheduler(learning_steps=step, relearning_steps=step, enable_fuzzing=False)
    now = datetime(2027, 3, 1, 9, tzinfo=UTC)
    ours, theirs = Memory(), fsrs.Card(1)
    for rating in ratings:
        ours = after(ours, rating, now)
        theirs, _ = library.review_card(theirs, fsrs.Rating(rating), now)
        assert (ours.stability, ours.due_on) == (theirs.stability, theirs.due.date())
        now = theirs.due


def test_days_are_the_learners_own():
    evening = datetime(2027, 3, 1, 22, tzinfo=MEXICO)  # already Tuesday in UTC
    memory = after(Memory(), Rating.GOOD, evening)
    assert memory.due_on == date(2027, 3, 3)
    next_morning = after(memory, Rating.GOOD, evening + timedelta(hours=10))
    a_full_day = after(memory, Rating.GOOD, evening + timedelta(hours=24))
    assert next_morning.stability == a_full_day.stability > memory.stability


def test_a_forgotten_card_returns_within_minutes():
    now = datetime(2027, 3, 1, 9, tzinfo=MEXICO)
    assert after(Memory(), Rating.AGAIN, now).again_at == now + timedelta(minutes=10)


works = st.builds(
    Work,
    lessons=st.lists(st.builds(Lesson, st.uuids().map(str), st.integers(1, 40)), max_size=8),
    new_cards=st.integers(0, 300),
    due=st.lists(
        st.builds(
            Due,
            st.integers(-5, 40).map(lambda days: MONDAY + timedelta(days)),
            st.integers(1, 90),
            st.floats(0, 200),
        ),
        max_size=5,
    ),
)


@given(works, st.integers(0, 30), st.integers(1, 120))
def test_a_plan_never_exceeds_the_daily_minutes_and_loses_nothing(work, days, minutes):
    plan = lay_out(work, MONDAY, MONDAY + timedelta(days), minutes)
    assert all(day.minutes <= minutes for day in plan.days)
    assert sum(day.new_cards for day in plan.days) + plan.new_cards_left == work.new_cards
    taught = sum(lesson.minutes for day in plan.days for lesson in day.lessons)
    assert (taught == sum(lesson.minutes for lesson in work.lessons)) == (not plan.lessons_left)


@settings(max_examples=30)
@given(works, st.integers(0, 30))
def test_the_minutes_that_a_plan_asks_for_are_enough(work, days):
    target = MONDAY + timedelta(days)
    assert lay_out(work, MONDAY, target, minutes_needed(work, MONDAY, target)).fits


def test_a_plan_names_what_does_not_fit():
    work = Work([Lesson("Limits", 25), Lesson("Derivatives", 25), Lesson("Integrals", 25)])
    plan = lay_out(work, MONDAY, MONDAY + timedelta(2), 15)
    assert plan.lessons_left == ["Derivatives", "Integrals"]
    assert minutes_needed(work, MONDAY, MONDAY + timedelta(2)) == 38
