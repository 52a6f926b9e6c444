import pytest
from django.db import connection

from apps.projects.profile import first_method, profile_of
from apps.projects.syllabus import replace_syllabus
from apps.study.progress.mastery import mastery_map

pytestmark = pytest.mark.usefixtures("clock")


def test_a_subtopic_climbs_from_practised_to_retained(
    project, claims, lesson, make_card, review, clock, site
):
    replace_syllabus(project, ["Adding", "Dividing"])
    lesson("adding", said="No idea", outcome="wrong")
    assert [claim["level"] for claim in claims().values()] == ["practised", "new"]
    turn = lesson("Adding", said="I find a common denominator", outcome="right")
    assert claims()["Adding"]["level"] == "practised"
    lesson("Adding", outcome="right")
    assert claims()["Adding"]["level"] == "shown"
    card = make_card(subtopic="Adding")
    for level in ("shown", "retained"):
        clock(days=1)
        review(card.pk, "0.75")
        assert claims()["Adding"]["level"] == level

    page = site.get(f"/projects/{project.pk}/mastery/evidence?subtopic=Adding").text
    assert all(words in page for words in ("0.75", "a common denominator", "No idea"))
    assert f"/sessions/{turn.session_id}#m{turn.user_message_id}" in page


@pytest.mark.parametrize(
    ("hours", "answer", "rating"),
    [(23, "3/4", 3), (48, "", 4), (48, "most of it", 3), (48, "1/4", 3), (48, "3/4", 1)],
    ids=["too soon", "only turned over", "self-graded", "overruled", "a lucky guess"],
)
def test_only_a_checked_pass_a_day_later_retains(
    claims, make_card, review, clock, hours, answer, rating
):
    card = make_card(subtopic="Adding")
    for _ in range(2):
        clock(hours=hours)
        review(card.pk, answer, rating)
    assert claims()["Adding"]["level"] == "practised"


def test_an_answer_seen_or_taught_just_now_is_not_retained(
    claims, make_card, review, lesson, clock
):
    card = make_card(subtopic="Adding")
    clock(days=2)
    review(card.pk, "1")
    clock(minutes=10)
    review(card.pk, "3/4")
    clock(days=2)
    lesson("Adding")
    review(card.pk, "3/4")
    assert claims()["Adding"]["level"] == "practised"


def test_a_later_miss_takes_retained_away(api, project, claims, make_card, review, clock):
    card = make_card(subtopic="Adding")
    for answer in ("3/4", "0.75", "1"):
        clock(days=3)
        review(card.pk, answer)
    assert claims()["Adding"]["level"] == "practised"
    evidence = api.get(f"/api/projects/{project.pk}/mastery/evidence?subtopic=adding").json()
    answers = [row["answer"] for row in evidence["retained"] + evidence["reviews"]]
    assert answers == ["0.75", "3/4", "1"]
    assert evidence["counts"] == {"attempts": 3, "shown": 1, "retained": 2, "cards": 1}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite counts its own steps.")
def test_the_map_takes_no_more_steps_for_more_cards_and_reviews(project, make_card, review, clock):
    def add_and_count(numbers):
        cards = [make_card(f"Sum {n}?", "7", f"Unit {n % 2}") for n in numbers]
        clock(days=2)
        for number, card in enumerate(cards):
            review(card.pk, "7" if number % 3 else "8")
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        mastery_map(project)
        connection.connection.set_progress_handler(None, 1)
        return len(steps)

    assert add_and_count(range(6)) == add_and_count(range(6, 24))


def test_the_best_method_is_named_only_with_enough_cards(
    api, user, lesson, make_card, review, clock
):
    lesson("Adding", "deductive")
    lesson("Dividing", "dialogic")
    forgotten = [make_card(f"Sum {n}?", "7", "Adding") for n in range(20)]
    *recalled, last = [make_card(f"Ratio {n}?", "7", "Dividing") for n in range(20)]
    clock(days=2)
    for card in forgotten + recalled:
        review(card.pk, "7" if card in recalled else "8")
    clock(days=2)
    review(recalled[0].pk, "7")  # the same fact again is no new evidence

    def methods():
        return [tuple(row.values()) for row in api.get("/api/progress").json()["methods"]]

    assert methods() == [("deductive", 20, 0, False), ("dialogic", 19, None, False)]
    review(last.pk, "7")
    assert methods()[0] == ("dialogic", 20, 1, True)
    assert first_method(profile_of(user)) == "dialogic"


def test_progress_counts_reviews_recall_and_time(api, make_card, review, lesson, clock):
    cards = [make_card(), make_card("Half of 8?", "4")]
    clock(days=1)
    for card in cards:
        review(card.pk, "4")
    for minutes in (0, 3, 60):
        clock(minutes=minutes)
        lesson()
    progress = api.get("/api/progress").json()
    today = {"day": "2027-03-02", "reviews": 2, "delayed": 2, "recalled": 1, "minutes": 3}
    assert progress["days"][-1] == today
    assert [day["cards"] for day in progress["due"][:3]] == [1, 0, 1]
