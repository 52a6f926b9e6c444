import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.projects.models import ChatBriefing, Note
from apps.projects.notes import add_notes
from apps.projects.profile import answer_questionnaire, record_recall
from apps.sessions.lifecycle import start_session
from apps.sessions.models import Message, Session
from tests.fixtures.people import api_as


@pytest.fixture
def session(project):
    return start_session(project, "deductive")


def rate(api, session, *pairs):
    for understanding, stress in pairs:
        rating = {"understanding": understanding, "stress": stress, "method_fit": 3}
        assert api.post(f"/api/sessions/{session.pk}/rate", rating).status_code == 200
    return api.get(f"/api/sessions/{session.pk}/switch-recommendation").json()


def test_starting_a_session_calls_no_model(api, project, provider):
    asked = {"project_id": project.pk, "method": "dialogic", "cycle_step": 3, "lang": "de"}
    started = api.post("/api/sessions", asked).json()
    cell = api.get("/api/prompts").json()["dialogic"]["3"]["de"]
    assert cell in started["system_prompt"] and "Write in German" in started["system_prompt"]
    assert started["session"]["cycle_count"] == 1 and not provider.requests


def test_a_session_needs_ones_own_project_and_chat(api, project, stranger):
    assert api_as(stranger).post("/api/sessions", {"project_id": project.pk}).status_code == 404
    ChatBriefing.objects.create(owner=stranger, conversation_id=5)
    asked = {"project_id": project.pk, "conversation_id": 5}
    assert api.post("/api/sessions", asked).status_code == 404


def test_the_questionnaire_picks_the_first_method_and_results_overrule_it(user, project):
    answer_questionnaire(user, [1, 5, 1, 1, 1, 1, 5, 1, 1, 1, 1, 1])
    assert start_session(project).method == "inductive"
    Session.objects.all().delete()
    record_recall(user, {"inductive": (10, 20), "contextual": (18, 20), "dialogic": (3, 3)})
    assert start_session(project).method == "contextual"


@pytest.mark.parametrize(
    ("ratings", "recommended"),
    [
        ([(3, 5), (2, 5)], False),
        ([(3, 4), (3, 4), (3, 2)], True),
        ([(3, 3), (3, 3), (3, 3)], False),
        ([(2, 5), (2, 5), (3, 5)], False),
        ([(1, 1), (4, 5), (3, 5), (2, 5)], True),
    ],
)
def test_another_method_is_recommended_when_the_learner_is_stuck(
    api, session, ratings, recommended
):
    advice = rate(api, session, *ratings)
    assert advice["recommended"] is recommended and advice["method"] != "deductive"
    assert api.get(f"/api/sessions/{session.pk}").json()["method"] == "deductive"


def test_the_recommendation_follows_recall_and_rests_once_taken(api, user, session):
    record_recall(user, {"deductive": (10, 20), "error_based": (18, 20)})
    assert rate(api, session, *[(2, 5)] * 3)["method"] == "error_based"
    switched = api.post(f"/api/sessions/{session.pk}/switch", {"method": "error_based"})
    assert switched.json()["method"] == "error_based" and not rate(api, session)["recommended"]


def test_a_session_is_exported_and_deleted_with_its_notes(api, session):
    Message.objects.create(session=session, role="user", content="Half of **eight**")
    add_notes(session.project, "mistake", ["Halves twice"], f"session:{session.pk}")
    assert "Half of **eight**" in api.get(f"/api/sessions/{session.pk}/export").text
    assert api.delete(f"/api/sessions/{session.pk}").status_code == 204
    assert not Message.objects.exists() and not Note.objects.exists()


def test_a_long_session_costs_its_page_no_more_queries(site, session):
    costs = []
    for count in (2, 300):
        Message.objects.bulk_create(
            Message(session=session, role=role, content="Hi")
            for role in ["user", "assistant"] * count
        )
        with CaptureQueriesContext(connection) as queries:
            page = site.get(session.get_absolute_url())
        costs.append(len(queries))
    assert costs[0] == costs[1] and page.text.count("<article") == 20


def test_a_later_questionnaire_reaches_a_project_that_has_sessions(user, session):
    answer_questionnaire(user, [1, 5, 1, 1, 1, 1, 5, 1, 1, 1, 1, 1])
    assert start_session(session.project).method == "inductive"
    start_session(session.project, "dialogic")
    assert start_session(session.project).method == "dialogic"


def test_ratings_are_optional_and_can_be_corrected(site, session):
    url = f"/sessions/{session.pk}/end"
    assert site.post(url, {"stress": 2}).status_code == 200  # half a rating is not dropped unsaid
    site.post(url)
    for stress in (5, 1):
        site.post(url, {"understanding": 3, "stress": stress, "method_fit": 3})
    assert [
        rating.stress for rating in Session.objects.get(ended_at__isnull=False).ratings.all()
    ] == [1]


def test_typing_a_topic_again_leads_to_its_lesson(site, session):
    assert site.post("/", {"topic": " fractións "}).url == session.get_absolute_url()
