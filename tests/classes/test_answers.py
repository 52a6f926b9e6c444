"""A lesson's answers, as the pupil and their teacher read them afterwards."""

import pytest

from apps.classes.board.misconceptions import request_grouping
from apps.projects.models import Attempt
from apps.sessions.record import MAX_QUESTION_LENGTH
from tests.fixtures.learning import request_only, verdict
from tests.fixtures.people import site_as


@pytest.fixture
def ana(make_learner, pupils):
    return make_learner(pupils[0])


@pytest.fixture
def project(copy_of, pupils):
    return copy_of(pupils[0])


@pytest.fixture
def read(teacher, assignment, pupils, project):
    """The pupil's and the teacher's page, or with "/api" what the API gives each of them."""

    def both(root=""):
        own = f"/projects/{project.pk}/mastery/{'attempts' if root else 'evidence'}"
        work = f"/assignments/{assignment.pk}/pupils/{pupils[0].pk}{'/answers' if root else ''}"
        return (
            site_as(pupils[0]).get(root + own, {"subtopic": "Halves"}),
            site_as(teacher).get(root + work),
        )

    return both


def test_a_line_of_a_conversation_is_called_that(ana, project, provider, read):
    for mode, said in (("lesson", verdict()), ("talk", request_only())):
        ana.start(project.pk, mode=mode)
        provider.answers(said)
        ana.send(f"Said in a {mode}")
    own, teachers = (page.text for page in read())
    assert own.count(">Conversation</a>") == 1
    assert teachers.count("Read the conversation") == teachers.count("Read the lesson") == 1
    for listed in read("/api"):
        rows = {row["words"]: row["in_conversation"] for row in listed.json()["results"]}
        assert rows == {"Said in a lesson": False, "Said in a talk": True}


@pytest.mark.parametrize("mode", ["lesson", "talk"])
def test_an_answer_with_a_concern_leaves_no_row(ana, project, provider, read, mode):
    ana.start(project.pk, mode=mode)
    provider.answers(verdict(False, concern="abuse")).answers(verdict())
    ana.send("A third. They hit me at home")
    ana.send("A half")
    own, teachers = (listed.json()["results"] for listed in read("/api"))
    assert ([row["words"] for row in own], teachers) == (["A half"], [])


def test_a_question_keeps_its_figure_whole_and_is_shown_once(
    ana, project, provider, read, teacher, assignment, run_jobs
):
    figure = f'```figure\n{{"caption": "A pizza"{" " * MAX_QUESTION_LENGTH}}}\n```'
    question = f"Look at this.\n\n{figure}\n\nHow much is left?"
    ana.start(project.pk)
    provider.replies(f"{'Teaching. ' * 300}{question}").answers(verdict(False))
    ana.events("open")
    ana.send("A third")
    provider.answers(verdict(False))
    ana.send("A quarter")
    kept = Attempt.objects.last().question
    assert kept.endswith(question) and len(kept) <= MAX_QUESTION_LENGTH + len(figure) + 2
    assert [page.text.count("A pizza") for page in read()] == [1, 1]

    provider.answers({"misconceptions": []}, about="misconceptions", times=None)
    request_grouping(teacher, assignment)
    run_jobs()
    assert "Look at this." in provider.requests[-1].text
