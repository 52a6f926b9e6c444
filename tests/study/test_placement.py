import pytest

from apps.projects.syllabus import listed, replace_syllabus


def questions(count):
    rows = [
        {"number": n, "question": f"Twice {n}?", "answer": str(2 * n)} for n in range(1, count + 1)
    ]
    return {"questions": rows}


@pytest.fixture
def start(api, project):
    return lambda: api.post(f"/api/projects/{project.pk}/placement")


def test_eight_are_checked_at_a_time_and_the_missed_come_first(
    api, project, claims, start, provider, run_jobs
):
    replace_syllabus(project, "ABCDEFGHIJ")
    provider.answers(questions(8), about="questions").answers(questions(2), about="questions")

    def check(missed):
        started = start()
        url = f"/api/tests/{started.json()['id']}"
        assert (started.status_code, start().json()["id"]) == (202, started.json()["id"])
        assert api.post(f"{url}/submit").json()["code"] == "test_not_ready"
        run_jobs()
        rows = api.get(url).json()["questions"]
        known = [(n, row) for n, row in enumerate(rows, 1) if row["subtopic"] not in missed]
        api.post(
            f"{url}/submit", {"answers": [{"id": r["id"], "answer": str(2 * n)} for n, r in known]}
        )
        run_jobs()
        return "".join(row["subtopic"] for row in rows), "".join(map(str, listed(project.pk)))

    assert check("CG") == ("ABCDEFGH", "CGABDEFHIJ")
    assert check("J") == ("IJ", "CGJABDEFHI")
    assert [title for title, row in claims().items() if row["needs_work"]] == list("CGJ")
    assert {row["level"] for row in claims().values()} == {"practised"}


def test_with_no_model_it_asks_the_projects_own_questions(api, site, project, start):
    assert start().json()["code"] == "no_syllabus"
    replace_syllabus(project, ["Adding", "Halving"])
    assert start().json()["code"] == "no_provider"
    question = {"text": "Half of 8?", "answer": "4", "subtopic": "Halving"}
    api.post(f"/api/projects/{project.pk}/questions", question)
    assert "Half of 8?" in site.post(f"/projects/{project.pk}/placement", follow=True).text
    assert (start().status_code, project.tests.count()) == (201, 1)


def test_a_check_whose_questions_failed_starts_afresh(project, start, provider, run_jobs):
    replace_syllabus(project, ["Adding", "Halving"])
    provider.answers(questions(1), about="questions", times=2).answers(
        questions(2), about="questions"
    )
    for count in (0, 2):
        start()
        run_jobs()
        assert project.tests.get().answers.count() == count
