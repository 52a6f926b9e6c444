"""What reviews and tests put into the learner's record, and what the map then claims."""

from datetime import timedelta

import pytest

from apps.projects import attempts
from apps.projects.models import Attempt
from apps.projects.syllabus import replace_syllabus
from tests.fixtures.study import MONDAY

pytestmark = pytest.mark.usefixtures("clock")


def outcomes():
    return list(Attempt.objects.order_by("pk").values_list("outcome", flat=True))


@pytest.mark.parametrize(
    ("answer", "rating", "outcome"),
    [
        ("3/4", 3, "right"),
        ("3/4", 1, "wrong"),
        ("1/4", 4, "wrong"),
        ("most of it", 3, "unchecked"),
        ("", 4, "unchecked"),
        ("", 1, "wrong"),
    ],
)
def test_a_rating_can_lower_an_outcome_and_never_raise_it(
    make_card, review, answer, rating, outcome
):
    review(make_card().pk, answer, rating)
    assert outcomes() == [outcome]


def test_five_missed_reviews_and_one_right_need_work(
    project, site, claims, make_card, review, clock
):
    cards = [make_card(f"Twice {n}?", str(2 * n), "Doubling") for n in range(1, 7)]
    clock(days=2)
    for card in cards:
        review(card.pk, "12")
    assert (claims()["Doubling"]["level"], claims()["Doubling"]["needs_work"]) == (
        "practised",
        True,
    )
    for path in ("/mastery", "/practice/guide", "/mastery/evidence?subtopic=Doubling"):
        assert "Needs work" in site.get(f"/projects/{project.pk}{path}").text


def test_a_tests_failed_and_passed_subtopics_read_differently(claims, take_test):
    take_test(
        {
            "Adding": {"1 + 1?": ("2", "2"), "1 + 2?": ("3", "3")},
            "Halving": {"Half of 8?": ("4", "5")},
        }
    )
    found = {title: (row["level"], row["needs_work"]) for title, row in claims().items()}
    assert found == {"Adding": ("shown", False), "Halving": ("practised", True)}


def test_answers_read_off_the_last_result_page_prove_nothing(claims, take_test, clock):
    take_test({"Adding": {"1 + 1?": ("2", "9"), "1 + 2?": ("3", "9")}})
    right = {"Adding": {"1 + 1?": ("2", "2"), "1 + 2?": ("3", "3")}}
    clock(minutes=5)
    take_test(right)
    assert claims()["Adding"]["level"] == "practised"
    clock(days=2)
    take_test(right)
    assert claims()["Adding"]["level"] == "shown"


def test_one_question_in_a_test_and_on_a_card_is_one_task(
    claims, take_test, make_card, review, clock
):
    card = make_card("1 + 1?", "2", "Adding")
    clock(days=2)
    take_test({"Adding": {"1 + 1?": ("2", "2")}})
    assert not review(card.pk, "2")["delayed"]
    clock(days=2)
    assert review(card.pk, "2")["delayed"]
    assert claims()["Adding"]["level"] == "practised"


def test_marking_and_deleting_a_test_change_the_record(api, claims, take_test):
    test = take_test({"Adding": {"1 + 1?": ("2", "9")}})
    api.post(f"/api/test-answers/{test['questions'][0]['id']}/mark", {"verdict": "correct"})
    assert outcomes() == ["unchecked"]
    api.delete(f"/api/tests/{test['id']}")
    assert (outcomes(), claims()) == ([], {})


def test_undo_takes_back_what_only_the_rating_said(api, make_card, review):
    api.post(f"/api/reviews/{review(make_card().pk, '', 1)['id']}/undo")
    assert outcomes() == []
    api.post(f"/api/reviews/{review(make_card('Half of 8?', '4').pk, '4', 1)['id']}/undo")
    assert outcomes() == ["right"]


def test_attempts_follow_their_card(api, project, claims, make_card, review):
    adding, halving = replace_syllabus(project, ["Adding", "Halving"])
    url = f"/api/cards/{make_card(subtopic='adding').pk}"
    review(api.get(url).json()["id"], "1")
    api.patch(f"/api/subtopics/{adding.pk}", {"title": "Sums"})
    assert (api.get(url).json()["subtopic"], claims()["Sums"]["needs_work"]) == ("Sums", True)
    api.patch(url, {"subtopic_id": halving.pk})
    assert [row["level"] for row in claims().values()] == ["new", "practised"]
    api.patch(url, api.get(url).json() | {"subtopic": ""})
    assert [row["level"] for row in claims().values()] == ["new", "new", "practised"]
    assert api.patch(url, {"subtopic_id": 10**9}).status_code == 400
    api.delete(url)
    assert (outcomes(), list(claims())) == ([], ["Sums", "Halving"])


def test_a_teachers_verdict_stands_and_is_labelled(api, site, project, make_card, review):
    rated = review(make_card(subtopic="Adding").pk, "1")
    attempts.overrule(Attempt.objects.get(), "right")
    api.post(f"/api/reviews/{rated['id']}/undo")
    query = f"?subtopic_id={rated['subtopic_id']}"
    [row] = api.get(f"/api/projects/{project.pk}/mastery/attempts{query}").json()["results"]
    assert (row["outcome"], row["overruled"], row["words"]) == ("right", True, "1")
    assert "your teacher" in site.get(f"/projects/{project.pk}/mastery/evidence{query}").text


def test_the_plan_puts_what_needs_work_first_and_last(api, project, make_card, review):
    replace_syllabus(project, ["Adding", "Halving", "Dividing"])
    review(make_card(subtopic="Dividing").pk, "1")
    url = f"/api/projects/{project.pk}"
    for minutes in (None, 60):
        api.patch(url, {"target_date": MONDAY.date() + timedelta(4), "daily_minutes": minutes})
        first, *_, last = api.get(f"{url}/plan").json()["days"]
        assert (first["lessons"][0]["title"], last["day"]) == ("Dividing", "2027-03-04")
        assert {"title": "Dividing", "minutes": 15, "revision": True} in last["lessons"]


def test_a_plan_without_a_syllabus_never_says_that_it_fits(api, project, make_card, review):
    review(make_card().pk, "1")
    url = f"/api/projects/{project.pk}"
    api.patch(url, {"target_date": MONDAY.date() + timedelta(3), "daily_minutes": 60})
    plan = api.get(f"{url}/plan").json()
    assert plan["fits"] is None
    assert "Without a syllabus" in plan["summary"]


def test_progress_counts_practice_tests(api, site, take_test, clock):
    test = take_test({"Adding": {"1 + 1?": ("2", "2")}}, meanwhile=lambda: clock(minutes=2))
    progress = api.get("/api/progress").json()
    assert (progress["days"][-1]["minutes"], progress["tests"][0]["score"]["points"]) == (2, 1)
    assert f"/tests/{test['id']}" in site.get("/progress").text
