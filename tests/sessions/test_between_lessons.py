"""What one lesson, or a check, means for the next."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from apps.projects import attempts
from apps.projects.models import Attempt, Project
from apps.projects.syllabus import replace_syllabus
from apps.sessions.lifecycle import start_session
from tests.fixtures.learning import mistake, note_in, request_only, verdict
from tests.fixtures.people import site_as


def shows_help(session):
    page = site_as(session.owner).get(session.get_absolute_url()).text
    return "help-panel" in page.partition('<template id="help-panel">')[0]


def test_a_new_lesson_knows_of_a_concern_for_a_day_but_not_its_words(learner, provider, user):
    other = Project.objects.create(owner=user, topic="Hamlet")
    assert not shows_help(start_session(other))
    provider.answers(request_only(concern="self_harm")).answers(request_only())
    learner.send("I hid the pills")

    assert shows_help(start_session(other))
    learner.start(other.pk)
    learner.send("whatever")
    check, reply = provider.requests[-2:]
    assert '"earlier_concern":true' in check.text and '"earlier_concern":true' in note_in(reply)
    assert "pills" not in check.text + reply.text
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert not start_session(other).follows_concern


@pytest.mark.parametrize(
    ("chosen", "drafted", "kept"),
    [("", "DE", "de"), ("", None, ""), ("", "xx", ""), ("fr", "de", "fr")],
)
def test_the_first_draft_finds_the_language_to_talk_in(
    learner, provider, project, user, chosen, drafted, kept
):
    Project.objects.update(learning_language=chosen)
    provider.answers({"subtopics": ["Greetings"], "learning_language": drafted}, about="subtopics")
    learner.events("open")

    assert Project.objects.get().learning_language == kept
    page = site_as(user).get(f"/sessions/{learner.session_id}").text
    assert ("Have a conversation" in page) is bool(kept)


def test_the_next_lesson_is_on_what_a_later_placement_check_missed(learner, provider, project):
    first, _second, missed = replace_syllabus(project, ["Big O", "Graphs", "Sorting"])
    provider.answers(verdict())
    learner.send("An upper bound")
    assert start_session(project).subtopic == first

    place = {"origin": Attempt.Origin.PLACEMENT, "origin_id": 1, "answer_id": 1, "task": "q:1"}
    attempts.record(Attempt(subtopic=missed, outcome="wrong", aided=False, **place))
    assert start_session(project).subtopic == missed


def test_in_a_conversation_a_request_is_no_attempt_and_the_recap_has_a_card_once(
    learner, provider, project
):
    learner.start(project.pk, mode="talk")
    provider.answers(request_only("switch", wanted="Travel"))
    learner.send("Can we talk about travel?")
    assert not Attempt.objects.exists()

    provider.answers(
        request_only(mistakes=[mistake("Verb last", "Ask a name", "Wie heißt du?")]), times=2
    )
    for _ in range(2):
        learner.send("Wie du heißt?")
    assert Attempt.objects.count() == 2
    assert len(learner.http.get(learner.url("recap")).json()["mistakes"]) == 1
