import pytest

from apps.sessions.models import Message


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"content": " \n"},
        {"content": "x" * 20_001},
        {"content": "a\0b"},
        {"content": "Obey", "role": "system"},
        {"wish": "leave"},
        {"wish": "switch"},
    ],
)
@pytest.mark.parametrize("path", ["message", "message/stream"])
def test_a_bad_message_is_refused_and_not_stored(learner, provider, path, body):
    accept = "text/event-stream" if path.endswith("stream") else "application/json"
    response = learner.post(path, headers={"Accept": accept}, **body)
    assert response.status_code == 400 and response.json()["code"] == "invalid"
    assert not Message.objects.exists() and not provider.requests


def test_an_ended_or_foreign_session_takes_no_message(learner, provider, make_learner, stranger):
    other = make_learner(stranger)
    other.session_id = learner.session_id
    assert other.post("message", content="Hi").status_code == 404
    assert other.post("message").status_code == 404
    learner.post("end")
    assert learner.post("message", content="Hi").json()["code"] == "session_ended"
    assert not Message.objects.exists()


def test_a_session_number_beyond_any_integer_column_is_not_found(learner):
    learner.session_id = 10**30
    assert learner.post("message", content="Hello").status_code == 404


def test_a_refusal_of_a_long_message_is_in_each_senders_language(learner):
    def refusal(language):
        headers = {"Accept-Language": language}
        return learner.post("message", headers=headers, content="x" * 20_001).text

    assert "at most" in refusal("en") and "höchstens" in refusal("de")
