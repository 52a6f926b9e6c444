import pytest

from apps.projects.syllabus import replace_syllabus


def written(question, answer, kind="open"):
    labels = {"kind": kind, "difficulty": "easy", "subtopic": "adding"}
    return {"question": question, "answer": answer, **labels}


@pytest.fixture
def url(project):
    return f"/api/projects/{project.pk}"


@pytest.fixture
def generate(api, url, provider, run_jobs):
    def run(*questions, meanwhile=lambda: None):
        provider.answers({"questions": questions}, about="questions", times=None)
        api.post(f"{url}/questions/generate")
        meanwhile()
        run_jobs()
        return api.get(f"{url}/questions").json()["results"][::-1]

    return run


@pytest.fixture
def open_test(api, url):
    for text, answer in [
        ("Sum?", "4711"),
        ("Product?", "815"),
        ("Why?", "zebra"),
        ("How?", "okapi"),
    ]:
        api.post(f"{url}/questions", {"text": text, "answer": answer})
    return api.post(f"{url}/tests").json()


def test_regenerating_never_touches_an_edited_question(api, project, generate):
    replace_syllabus(project, ["Adding"])
    first, second, _ = generate(*(written(f"Old {n}?", "a") for n in range(3)))
    assert first["subtopic"] == "Adding"
    edited = api.patch(f"/api/questions/{first['id']}", {"answer": "mine"}).json()
    after = generate(
        written("Old 0?", "theirs"),
        written("New?", "b"),
        meanwhile=lambda: api.patch(f"/api/questions/{second['id']}", {"text": "Late edit?"}),
    )
    assert after[0] == edited
    assert [question["text"] for question in after] == ["Old 0?", "Late edit?", "New?"]


def test_a_form_that_was_open_during_a_regeneration_is_still_saved(site, project, generate):
    [old] = generate(written("Old?", "a"))
    generate(written("New?", "b"))
    form = {"text": "Mine?", "answer": "c", "kind": "open", "difficulty": "easy"}
    site.post(f"/questions/{old['id']}", form | {"project": project.pk})
    assert project.questions.get(edited=True).text == "Mine?"


def test_a_failed_regeneration_keeps_the_old_questions(generate):
    before = generate(written("The top is the {{c1::numerator}}.", "numerator", "fill_blank"))
    assert before[0]["text"] == "The top is the _____."
    assert generate(written("A numerator is the _____.", "numerator", "fill_blank")) == before


def test_a_test_shows_no_answer_until_it_is_graded(api, site, project, url, open_test, run_jobs):
    pk, rows = open_test["id"], {row["question"]: row["id"] for row in open_test["questions"]}
    typed = {"Sum?": "4711", "Product?": "1", "Why?": "stripes"}
    answers = [{"id": rows[question], "answer": text} for question, text in typed.items()]

    def all_in_sight():
        pages = [site.get(f"/tests/{pk}"), site.get(f"/projects/{project.pk}/practice")]
        bodies = [api.get(f"/api/tests/{pk}"), api.get(f"{url}/tests")]
        bodies.append(api.post(f"/api/test-answers/{rows['Why?']}/mark", {"verdict": "correct"}))
        return " ".join(response.text for response in pages + bodies)

    assert "zebra" not in all_in_sight()
    assert api.post(f"/api/tests/{pk}/submit", {"answers": answers}).status_code == 202
    assert "zebra" not in all_in_sight()
    assert api.patch(f"/api/tests/{pk}", {"answers": answers}).status_code == 409

    run_jobs()
    score = {"points": 1, "total": 4, "undecided": 1, "self_graded": 0}
    assert api.get(f"/api/tests/{pk}").json()["score"] == score
    assert "zebra" in all_in_sight()
    assert api.get(f"/api/tests/{pk}").json()["score"] == score | {
        "points": 2,
        "undecided": 0,
        "self_graded": 1,
    }
    missed = api.post(f"/api/tests/{pk}/cards").json()["cards"]
    assert {card["front"] for card in missed} == {"Product?", "How?"}


def test_a_test_outlives_its_questions(api, url, open_test):
    for question in api.get(f"{url}/questions").json()["results"]:
        api.delete(f"/api/questions/{question['id']}")
    assert api.get(f"/api/tests/{open_test['id']}").json() == open_test
    assert api.post(f"{url}/tests").json()["code"] == "no_questions"


def test_deleting_a_user_takes_their_studies_along(user, open_test, make_card, review):
    from apps.study.personal import personal_data

    review(make_card().pk, "3/4")
    assert len(list(dict(personal_data(user))["study/reviews.json"])) == 1
    assert user.delete()[1]["study.PracticeAnswer"] == 4
