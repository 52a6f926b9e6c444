"""After a miss or a failed check: a lesson on it, a new problem like it, another try."""

import pytest

from apps.jobs.models import Job
from apps.sessions.models import Session
from apps.study.mistakes import review_mistake
from apps.study.models import Card, Review

pytestmark = pytest.mark.usefixtures("clock")
CORRECT = {"verdict": "correct", "feedback": "Yes."}


@pytest.fixture
def mistake_card(lesson):
    def make(question="What is 1/2 + 1/3?", answer="5/6"):
        turn = lesson()
        return review_mistake(turn, "Adds the denominators", question, answer, turn.subtopic)

    return make


def asked(api):
    return api.get("/api/reviews/queue?more=1").json()["results"][0]


def problems(*pairs, card=1):
    return {"problems": [{"card": card, "question": q, "answer": a} for q, a in pairs]}


def test_only_the_same_question_shares_a_card(mistake_card):
    first = mistake_card()
    assert mistake_card("what is 1/2 + 1/3", "five sixths") == first
    assert mistake_card("What is 1 - 1/6?") != first


def test_a_mistake_returns_as_a_new_problem(api, mistake_card, provider, review, run_jobs, clock):
    card, other = mistake_card(), mistake_card("Half of 1/3?", "1/6")
    written = problems(("what is 1/2 + 1/3", "5/6"), ("What is 1/2 + 1/5?", "7/10"))
    written["problems"] += problems(("Half of 1/4?", "1/8"), card=2)["problems"]
    provider.answers(written, about="problems")
    clock(days=2)
    review(card, "5/6")
    run_jobs()
    assert asked(api)["question"] == "Half of 1/3?"  # its first review
    review(other, "1/6")
    assert Job.objects.count() == 1
    clock(days=3)
    assert (asked(api)["question"], asked(api)["new_problem"]) == ("What is 1/2 + 1/5?", True)
    memorised = review(card, "5/6")
    assert (memorised["verdict"], memorised["expected"]) == ("wrong", "7/10")


def test_a_problem_that_arrives_after_the_question_was_shown_waits(
    api, mistake_card, provider, review, run_jobs
):
    card = mistake_card()
    provider.answers(problems(("What is 1/2 + 1/5?", "7/10")), about="problems")
    review(card, "2/5")
    assert asked(api)["question"] == "What is 1/2 + 1/3?"
    run_jobs()
    assert review(card, "5/6")["verdict"] == "correct"
    api.patch(f"/api/cards/{card}", {"front": "What is 1 - 1/6?"})
    assert not Card.objects.get().new_problems.exists()


def test_with_no_model_a_mistake_returns_as_it_was(api, mistake_card, review):
    review(mistake_card(), "2/5")
    assert (asked(api)["question"], Job.objects.count()) == ("What is 1/2 + 1/3?", 0)


def test_teach_me_this_opens_one_lesson_on_that_mistake(api, site, make_card, review):
    card = make_card(subtopic="Adding")
    missed = review(card.pk, "2/6")["id"]
    session = api.post(f"/api/reviews/{missed}/teach").json()["session"]
    assert session["subtopic_id"] == card.subtopic_id
    assert site.post(f"/reviews/{missed}/teach").url == f"/sessions/{session['id']}"
    assert Session.objects.get().focus == {
        "question": card.front,
        "answer": "2/6",
        "expected": "3/4",
    }
    assert api.post(f"/api/reviews/{review(card.pk, '3/4')['id']}/teach").status_code == 409


def test_a_test_answer_is_taught_only_once_it_is_graded(api, project, take_test):
    [row] = take_test({"": {"1 + 1?": ("2", "")}})["questions"]
    assert api.post(f"/api/test-answers/{row['id']}/teach").status_code == 201
    [row] = api.post(f"/api/projects/{project.pk}/tests").json()["questions"]
    assert api.post(f"/api/test-answers/{row['id']}/teach").json()["code"] == "test_not_graded"


def test_a_stale_tab_cannot_rate_a_card_twice(api, site, make_card, review):
    card = make_card()
    stale = {"answer": "3/4", "version": asked(api)["version"]}
    review(card.pk, "3/4")
    assert api.post(f"/api/cards/{card.pk}/answer", stale).json()["code"] == "stale_card"
    assert "another tab" in site.post("/review", stale | {"card": card.pk}, follow=True).text
    assert Review.objects.count() == 1


def test_a_typed_answer_is_kept_exactly(api, site, make_card, take_test):
    code = "    return x\n"
    site.post("/review", {"card": make_card().pk, "answer": code.replace("\n", "\r\n")})
    assert Review.objects.get().answer == code
    assert take_test({"": {"Body?": ("return x", code)}})["questions"][0]["answer"] == code


def test_a_review_can_be_tried_again_after_the_model_failed(api, site, make_card, provider):
    provider.answers("No verdict.", about="verdict").answers(CORRECT, about="verdict")
    card = make_card("Why?", "It reflects green light")
    failed = api.post(f"/api/cards/{card.pk}/answer", {"answer": "It bounces off"}).json()
    assert 'value="retry"' in site.get("/review").text
    again = api.post(f"/api/reviews/{failed['id']}/retry").json()
    assert (failed["can_retry"], again["verdict"], again["appealed"]) == (True, "correct", False)
    assert api.post(f"/api/reviews/{failed['id']}/retry").status_code == 409


def test_a_test_that_the_model_failed_on_shows_no_score(
    api, site, claims, take_test, provider, run_jobs
):
    provider.answers("No verdict.", about="verdict").answers(CORRECT, about="verdict")
    test = take_test({"Light": {"Why?": ("It reflects green light", "It bounces off")}})
    url = f"/tests/{test['id']}"
    page = site.get(url).text
    assert ("0 of 1" in page, f"{url}/retry" in page, Job.objects.get().is_partial) == (
        False,
        True,
        True,
    )
    assert not claims()["Light"]["needs_work"]
    site.post(f"{url}/retry")
    run_jobs()
    assert "1 of 1 points" in site.get(url).text
    assert not Job.objects.get().is_partial
    assert api.post(f"/api{url}/retry").status_code == 409


def test_an_answer_that_is_a_picture_is_left_to_the_learner(
    api, site, project, make_card, provider
):
    card = make_card("Which animal is el gato?", "![](cat.png)")
    review = api.post(f"/api/cards/{card.pk}/answer", {"answer": "a cat"}).json()
    assert (review["verdict"], review["can_retry"], provider.requests) == ("unsure", False, [])
    picture = project.card_media.create(owner=project.owner, name="cat.png")
    assert picture.get_absolute_url() in site.get("/review").text
