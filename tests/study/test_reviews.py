import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.projects.syllabus import replace_syllabus
from apps.quotas.limits import quota_of
from apps.study.cards.importing import import_cards
from apps.study.models import Card
from tests.fixtures.learning import verdict
from tests.fixtures.people import api_as, site_as
from tests.fixtures.study import MONDAY

pytestmark = pytest.mark.usefixtures("clock")


def queue(api, query=""):
    return api.get(f"/api/reviews/queue{query}").json()


def many_cards(project, count):
    import_cards(
        project, io.BytesIO("".join(f"Twice {n}?,{2 * n}\n" for n in range(count)).encode())
    )


def test_mondays_mistake_comes_back_on_wednesday(learner, provider, api, review, clock):
    provider.replies("Good: sixths work for both.\n\nWhat is 1/2 + 1/3?")
    learner.events("open")
    wrong = verdict(
        False, mistake="Adds the denominators instead of reaching 5/6", correction="5/6"
    )
    provider.replies("Not quite. Try again: what do you get?", times=2).answers(wrong, times=2)
    said = learner.send("2/5")["user_message"]
    assert queue(api)["results"] == []

    clock(days=2)
    [card] = queue(api)["results"]
    assert card["question"] == "What is 1/2 + 1/3?"
    assert "5/6" not in str(card)
    assert api.get(f"/api/cards/{card['id']}").json()["source_url"].endswith(f"#m{said['id']}")
    assert review(card["id"], "5 / 6")["verdict"] == "correct"


def test_the_evaluator_words_a_question_that_stands_alone(learner, provider, api, clock):
    for question, answer in [("What is 1/2 + 1/3?", "5/6"), ("What is 1/2 of 1/3?", "1/6")]:
        wrong = verdict(False, mistake=f"Not {answer}", review_question=question, correction=answer)
        provider.replies("And that one?").answers(wrong)
        learner.send("2/5")
    clock(days=2)
    asked = {card["question"] for card in queue(api)["results"]}
    assert asked == {"What is 1/2 + 1/3?", "What is 1/2 of 1/3?"}


def test_another_task_with_the_same_answer_gets_its_own_card(learner, provider, api, clock):
    for question in ("Ella ___ en Madrid.", "La sopa ___ fría."):
        wrong = verdict(False, mistake="Uses ser", review_question=question, correction="está")
        for said in (wrong, verdict()):
            clock(minutes=1)
            provider.answers(said)
            learner.send("es")
    clock(days=2)
    assert len(queue(api)["results"]) == 2


def test_an_answer_left_on_show_is_not_delayed_recall(api, make_card, review, clock):
    card = make_card()
    left_open = api.post(f"/api/cards/{card.pk}/answer", {"answer": "1"}).json()
    clock(days=2)
    api.post(f"/api/reviews/{left_open['id']}/rate")
    review(card.pk, "3/4")
    assert not card.reviews.filter(delayed=True).exists()


def test_mending_a_cards_answer_withdraws_the_verdict_of_its_open_review(api, make_card, review):
    card = make_card("7 × 8?", "54")
    assert api.post(f"/api/cards/{card.pk}/answer", {"answer": "56"}).json()["verdict"] == "wrong"
    api.patch(f"/api/cards/{card.pk}", {"back": "56"})
    assert review(card.pk, "56")["verdict"] == "correct"


def test_a_mistake_with_no_question_before_it_still_returns(learner, provider, api, clock):
    provider.answers(verdict(False, mistake="Thinks that a third is more than a half"))
    learner.send("1/3 > 1/2")
    clock(days=2)
    [card] = queue(api)["results"]
    assert "1/3 > 1/2" in card["question"]
    assert "Thinks" not in card["question"]


@pytest.mark.parametrize(
    ("answer", "expected", "rating"),
    [
        ("0.75", "correct", 3),
        ("2/6", "wrong", 1),
        ("most of it", "unsure", None),
        ("", "unsure", None),
    ],
)
def test_the_verdict_proposes_the_rating(api, make_card, answer, expected, rating):
    review = api.post(f"/api/cards/{make_card().pk}/answer", {"answer": answer}).json()
    assert (review["verdict"], review["proposed_rating"]) == (expected, rating)
    assert api.post(f"/api/reviews/{review['id']}/rate").status_code == (200 if rating else 400)


def test_an_appeal_gets_one_second_look(api, make_card, provider):
    provider.answers({"verdict": "wrong", "feedback": "No."}, about="verdict")
    provider.answers({"verdict": "correct", "feedback": "It means the same."}, about="verdict")
    card = make_card("What is hypokalemia?", "Too little potassium in the blood")
    first = api.post(f"/api/cards/{card.pk}/answer", {"answer": "low potassium"}).json()
    second = api.post(f"/api/reviews/{first['id']}/appeal").json()
    assert (first["proposed_rating"], second["proposed_rating"], second["appealed"]) == (1, 3, True)
    assert api.post(f"/api/reviews/{first['id']}/appeal").status_code == 409


def test_reviews_go_on_when_the_quota_is_used_up(user, make_card, provider, review):
    quota = quota_of(user.organization_id)
    quota.daily_turns = 0
    quota.save()
    assert review(make_card().pk, "most of it", rating=3)["decided_by"] == "none"
    assert not provider.requests


def test_seeing_the_answer_gives_no_second_try(api, site, make_card):
    url = f"/api/cards/{make_card().pk}/answer"
    api.post(url, {"answer": "1"})
    assert api.post(url, {"answer": "3/4"}).json()["verdict"] == "wrong"
    assert "<textarea" not in site.get("/review").text


def test_a_review_is_rated_once_and_can_be_undone(api, make_card, review, clock):
    card = make_card()
    review(card.pk, "3/4")
    clock(days=2)
    before = Card.objects.get().memory
    url = f"/api/reviews/{review(card.pk, '3/4')['id']}"
    assert api.post(f"{url}/rate", {"rating": 4}).status_code == 409
    assert api.post(f"{url}/undo").json()["rating"] is None
    assert Card.objects.get().memory == before


def test_the_day_turns_at_the_learners_midnight(api, user, make_card, review, clock):
    user.timezone = "America/Mexico_City"
    user.save()
    assert review(make_card().pk, "3/4")["due_on"] == "2027-03-03"
    clock(days=1, hours=13, minutes=59)  # Wednesday 05:59 UTC
    assert queue(api)["due"] == 0
    clock(minutes=1)
    assert queue(api)["due"] == 1


def test_a_missed_card_returns_after_ten_minutes_or_last(api, make_card, review, clock):
    missed, other = make_card(), make_card("Half of 8?", "4")
    review(missed.pk, "1")
    assert [card["id"] for card in queue(api)["results"]] == [other.pk, missed.pk]
    clock(minutes=10)
    assert [card["id"] for card in queue(api)["results"]] == [missed.pk, other.pk]


def test_new_cards_are_paced_by_the_day_the_date_and_the_minutes(api, project, review):
    many_cards(project, 200)
    review(queue(api)["results"][0]["id"], "0")
    assert (queue(api)["new"], len(queue(api)["results"]), queue(api, "?more=1")["new"]) == (
        19,
        19,
        199,
    )
    url = f"/api/projects/{project.pk}"
    api.patch(url, {"target_date": "2027-03-05"})
    assert queue(api)["new"] == 49
    api.patch(url, {"daily_minutes": 9})
    assert queue(api)["new"] == api.get(f"{url}/plan").json()["days"][0]["new_cards"] == 11


def test_the_plan_says_plainly_when_it_cannot_fit(api, site, project):
    replace_syllabus(project, ["Adding", "Multiplying", "Dividing"])
    url = f"/api/projects/{project.pk}"
    api.patch(url, {"target_date": MONDAY.date() + timedelta(2), "daily_minutes": 15})
    plan = api.get(f"{url}/plan").json()
    assert (plan["fits"], plan["subtopics_left_out"]) == (False, ["Multiplying", "Dividing"])
    assert "does not fit into 15 minutes a day" in site.get(f"/projects/{project.pk}/mastery").text
    api.patch(url, {"daily_minutes": plan["minutes_needed"]})
    assert api.get(f"{url}/plan").json()["fits"] is True


@pytest.mark.parametrize("target", [None, "0001-01-01", "2027-03-01", "9999-12-31"])
def test_any_target_date_gets_an_answer(api, project, make_card, target):
    make_card()
    api.patch(f"/api/projects/{project.pk}", {"target_date": target})
    assert api.get(f"/api/projects/{project.pk}/plan").json()["summary"]
    assert queue(api)["new"] == 1


def test_nobody_else_reaches_a_card_or_its_review(make_card, review, stranger, project):
    card = make_card()
    review_id = review(card.pk, "3/4")["id"]
    api, site = api_as(stranger), site_as(stranger)
    refused = [
        api.get(f"/api/cards/{card.pk}"),
        api.post(f"/api/cards/{card.pk}/answer"),
        api.post(f"/api/reviews/{review_id}/undo"),
        api.get(f"/api/reviews/queue?project_id={project.pk}"),
        site.get(f"/projects/{project.pk}/cards.apkg"),
        site.post("/review", {"card": card.pk}),
        site.post("/review", {"do": "undo", "review": review_id}),
    ]
    assert {response.status_code for response in refused} == {404}


@pytest.mark.parametrize("path", ["/review", "/progress", "/", "{}/cards", "{}/mastery"])
def test_a_page_makes_the_same_queries_for_any_number_of_cards(site, project, review, path):
    def queries(cards):
        many_cards(project, cards)
        review(Card.objects.last().pk, "1")
        with CaptureQueriesContext(connection) as made:
            assert site.get(path.format(f"/projects/{project.pk}")).status_code == 200
        return len(made)

    assert queries(3) == queries(300) <= 20
