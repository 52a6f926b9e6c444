import threading

import pytest

from apps.projects.models import Attempt
from apps.sessions.models import Turn
from tests.fixtures.learning import eventually, said, transition, verdict


def test_reply_survives_a_closed_tab(learner, provider):
    provider.replies("A limit is the value that f approaches.", gate=(gate := threading.Event()))
    learner.leave_mid_reply("What is a limit?")
    assert learner.post("message", content="Hello?").json()["code"] == "turn_in_progress"
    gate.set()

    resumed = learner.events("stream", "GET")
    text = "".join(data["delta"] for name, data in resumed if name == "chunk")
    assert text == said(learner)[-1][1] == "A limit is the value that f approaches."
    assert len(said(learner)) == 2


def test_a_whole_reply_is_written_out_while_the_transition_is_at_work(learner, provider, project):
    learner.start(project.pk, cycle_step=6)
    provider.replies("Halves are equal parts.").answers(verdict())
    provider.answers(transition(), about="cycle_complete", gate=(gate := threading.Event()))
    learner.leave_mid_reply("Hello")
    eventually(lambda: Turn.objects.filter(status="running", partial="Halves are equal parts."))
    gate.set()
    assert learner.events("stream", "GET")[-1][1]["topic_transition"]


def test_stop_during_the_check_asks_for_no_reply(learner, provider):
    provider.answers(verdict(), stall_after=1)
    with learner.streaming(content="Hello"):
        eventually(lambda: provider.requests)
    learner.post("stop")
    assert learner.events("stream", "GET")[-1][1]["status"] == "stopped"
    assert [row["purpose"] for row in learner.ledger()] == ["evaluator"]


def test_stop_hangs_up_and_keeps_the_partial_reply(learner, provider):
    provider.replies("A limit is the value that f approaches.", stall_after=2)
    provider.answers(verdict(), about="advance")
    learner.leave_mid_reply("What is a limit?")

    assert learner.post("stop").json()["cycle_step"] == 1

    reply = learner.transcript()[-1]
    assert reply["finish"] == "stopped" and reply["content"].startswith("A")
    assert eventually(lambda: any(r.hung_up for r in provider.requests if not r.schema))
    row = next(row for row in learner.ledger() if row["purpose"] == "reply")
    assert row["estimated"] and row["cost_usd"] > 0 and learner.quota()["daily_used"] == 1


def test_a_stop_from_another_process_is_heard(learner, provider):
    provider.replies("A limit is the value that f approaches.", stall_after=2)
    learner.leave_mid_reply("What is a limit?")
    Turn.objects.update(stop_requested=True)
    assert learner.events("stream", "GET")[-1][1]["status"] == "stopped"


@pytest.mark.parametrize("again", [("retry", {}), ("message", {"content": "My answer"})])
def test_a_failed_turn_is_retried_without_a_duplicate(learner, provider, again):
    provider.replies("", failure="no_credit").answers(verdict(), about="advance", times=None)
    failed = learner.send("My answer")
    assert "no credit" in failed["ai_error"] and failed["session"]["cycle_step"] == 1

    provider.replies("Better now.")
    assert learner.post(again[0], **again[1]).json()["session"]["cycle_step"] == 2
    assert said(learner) == [("user", "My answer"), ("assistant", "Better now.")]
    assert learner.post("retry").status_code == 409
    assert sum(bool(request.schema) for request in provider.requests) == 1  # the verdict is reused
    assert Attempt.objects.count() == 1


def test_with_no_model_the_message_is_kept_and_the_error_links_to_setup(learner, server):
    turn = learner.send("Anyone there?")
    assert f"{server}/welcome" in turn["ai_error"]
    assert said(learner) == [("user", "Anyone there?")]
    assert learner.events("retry/stream")[-1][1]["ai_error_code"] == "no_provider"


def test_a_stream_repeated_as_json_with_its_key_is_the_same_turn(learner, provider):
    key = {"Idempotency-Key": "k"}
    learner.post("message/stream", headers=key, content="Hi")
    learner.send("Hi", headers=key)
    assert len(said(learner)) == 2 and learner.quota()["daily_used"] == 1


def test_a_repeated_idempotency_key_runs_one_turn(learner, provider):
    first, second = (learner.send("Hi", headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert first == second
    assert len(said(learner)) == 2 and learner.quota()["daily_used"] == 1


def test_deleting_a_session_mid_reply_leaves_nothing_pending(learner, provider):
    provider.replies("One two three.", stall_after=2)
    learner.leave_mid_reply("Hello")
    assert learner.http.delete(learner.url()).status_code == 204
    assert "pending" not in {row["status"] for row in learner.ledger()}
