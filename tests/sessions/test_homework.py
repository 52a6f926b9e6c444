import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.projects.models import Attempt, Project
from apps.sessions.homework.exercises import split_typed
from apps.sessions.models import WorksheetPage
from tests.fixtures.learning import note_in, request_only, verdict
from tests.sessions.test_pictures import photo, stored


@pytest.fixture
def sheet(learner, project, run_jobs):
    url = f"/api/projects/{project.pk}/exercises"
    assert (
        learner.http.post(
            url, json={"text": "1) 1/2 + 1/4\n2) 1/3 + 1/6\n3) 2/5 + 1/2"}
        ).status_code
        == 202
    )
    run_jobs()
    learner.start(project.pk, mode="homework")
    return lambda: learner.http.get(url).json()["results"]


@pytest.mark.parametrize(
    ("text", "exercises"),
    [
        ("3.5 + 1\r\n2 - 1\r\n", ["3.5 + 1", "2 - 1"]),
        ("Ann has 3.\nHow many?\n\n \nBob has 2.", ["Ann has 3.\nHow many?", "Bob has 2."]),
        ("Solve:\n\n1. x + 1 = 2\n\n(2) 2x = 6", ["Solve:\nx + 1 = 2", "Solve:\n2x = 6"]),
        ("1. Add\n a) 1 + 1\n b) 2 + 2\n2. Why?", ["Add\n1 + 1", "Add\n2 + 2", "Why?"]),
    ],
)
def test_typed_homework_is_split_as_it_was_numbered(text, exercises):
    assert split_typed(text) == exercises


@given(st.text("12ab.)( \n+x", max_size=40))
def test_splitting_loses_no_content(text):
    exercises = split_typed(text)
    assert all(exercise.strip() for exercise in exercises)
    assert not exercises or "".join(exercises).count("+") >= text.count("+")


def test_each_exercise_is_tried_and_none_is_lost(learner, provider, sheet):
    ids = [row["id"] for row in sheet()]
    provider.answers(verdict(outcome="wrong")).answers(verdict()).answers(verdict())
    assert [learner.send(a)["session"]["cycle_step"] for a in ("2/6", "I added", "3/4")] == [
        3,
        4,
        2,
    ]
    assert '"exercise":{"number":2,"text":"1/3 + 1/6"}' in note_in(provider.requests[-1])

    assert learner.press("show")["session"]["exercise_id"] == ids[1]
    assert "twin" in provider.requests[-1].system
    assert learner.press("skip")["session"]["exercise_id"] == ids[2]
    provider.answers(verdict()).answers(request_only("switch", wanted="2")).answers(verdict())
    assert learner.send("9/10")["session"]["exercise_id"] == ids[1]
    assert learner.send("number 2 please")["move"] == "respond"
    assert [row["done"] for row in sheet()] == [True, False, True]
    assert learner.send("1/2")["session"]["offer_end"] and all(row["done"] for row in sheet())
    assert Attempt.objects.get(words="1/2").aided  # its twin was shown before it was left


def test_the_lesson_follows_corrections_to_the_list(learner, provider, sheet, site):
    first, second, _third = (f"/api/exercises/{row['id']}" for row in sheet())
    learner.http.delete(first)
    learner.http.patch(second, json={"text": "1/3 + 1/9"})
    learner.events("open")
    assert '"exercise":{"number":1,"text":"1/3 + 1/9"}' in note_in(provider.requests[-1])
    assert "1 of 2" in site.get(f"/sessions/{learner.session_id}").text


def test_one_photo_makes_a_project_with_its_exercises(
    learner, provider, run_jobs, stored_files, settings
):
    provider.answers(
        {"topic": "Adding fractions", "exercises": ["$1/2+1/4$", "[?]"]}, about="exercises"
    )
    job = learner.http.post("/api/homework", files={"file": photo()}).json()["job_id"]
    run_jobs()
    project = Project.objects.get(
        pk=learner.http.get(f"/api/jobs/{job}").json()["result"]["project_id"]
    )
    assert (project.topic, project.exercises.get().text) == ("Adding fractions", "$1/2+1/4$")
    assert len(provider.requests[0].images) == 1
    assert not WorksheetPage.objects.exists() and stored(settings) == []


def test_homework_needs_exercises(learner, project):
    asked = {"project_id": project.pk, "mode": "homework"}
    assert learner.http.post("/api/sessions", json=asked).json()["code"] == "no_exercises"


def test_a_lesson_after_homework_still_drafts_a_syllabus(learner, provider, sheet, project):
    provider.answers({"subtopics": ["Halves"]}, about="subtopics")
    project.subtopics.update(provisional=False)  # as when homework came first
    learner.start(project.pk)
    assert learner.events("open")[-1][1]["session"]["subtopic"] == "Halves"
