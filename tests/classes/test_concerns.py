import pytest

from apps.classes.models import Concern
from apps.classes.personal import personal_data
from apps.projects.models import Project
from tests.fixtures.learning import request_only, verdict
from tests.fixtures.people import api_as, site_as

WORDS = "They hit me at home"


@pytest.fixture
def confide(make_learner, provider, pupils):
    def say(project):
        ana = make_learner(pupils[0])
        ana.start(project.pk)
        provider.answers(verdict())
        ana.send("A half")
        provider.answers(request_only(concern="abuse"))
        ana.send(WORDS)
        provider.answers(verdict(False))
        ana.send(f"A third. {WORDS} a lot")
        return ana

    return say


def test_by_default_nobody_is_told_and_the_teacher_reads_only_what_came_before(
    confide, copy_of, pupils, teacher, teachers, assignment
):
    ana = confide(copy_of(pupils[0]))
    assert not Concern.objects.exists() and teachers.get("/api/concerns").status_code == 403
    work = f"/assignments/{assignment.pk}/pupils/{pupils[0].pk}"
    pages = [site_as(teacher).get(url) for url in (work, f"{work}/sessions/{ana.session_id}")]
    for page in (*pages, teachers.get(ana.url("messages"))):
        assert "A half" in page.text and WORDS not in page.text


def test_contacts_get_the_one_message_and_an_email_that_quotes_nothing(
    confide, pupils, teacher, teachers, make_user, mailbox, run_jobs
):
    luz = make_user("luz", email="luz@example.org", email_confirmed=True)
    named = teachers.patch("/api/organization", {"safeguarding_contacts": ["luz"]})
    assert named.json()["safeguarding_contacts"] == ["luz"]
    assert "with your name, to: luz." in site_as(pupils[0]).get("/").text
    ana = confide(Project.objects.create(owner=pupils[0], topic="Poems"))
    run_jobs()
    mail = mailbox.next().get_content()
    assert "/concerns" in mail and WORDS not in mail and "ana" not in mail.split()

    assert ana.http.delete(ana.url()).status_code == 204
    [row] = api_as(luz).get("/api/concerns").json()["results"]
    assert (row["username"], row["concern"], row["message"]) == ("ana", "abuse", WORDS)
    assert "1 new concern" in site_as(luz).get("/").text
    assert [WORDS in str(dict(personal_data(user))) for user in (pupils[0], luz)] == [True, False]
    # Ana was told only of Luz.
    teachers.patch("/api/organization", {"safeguarding_contacts": ["luz", "marta"]})
    assert teachers.get("/api/concerns").json()["results"] == []
    pupils[0].delete()
    assert not Concern.objects.exists()


def test_a_contact_must_be_a_member(teachers, stranger):
    changes = {"safeguarding_contacts": ["otto"], "member_turns": 5}
    assert teachers.patch("/api/organization", changes).json()["code"] == "unknown_user"
    assert teachers.get("/api/organization").json()["member_turns"] is None


def test_an_assigned_lesson_gives_no_earlier_concern_away(confide, copy_of, pupils, provider):
    ana = confide(Project.objects.create(owner=pupils[0], topic="Poems"))
    ana.start(copy_of(pupils[0]).pk)
    ana.events("open")
    assert '"earlier_concern"' not in provider.requests[-1].text
