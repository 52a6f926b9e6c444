"""The embedded set-up as a real process, and what it does when it is stopped or killed."""

import socket
import threading
from urllib.parse import urlsplit

import pytest

from tests.fixtures.learning import Learner, verdict
from tests.support import drills
from tests.support.drills import until

pytestmark = pytest.mark.processes


def test_the_next_start_recovers_a_killed_reply_and_a_killed_analysis(embedded, provider):
    provider.replies("Halves come first.", stall_after=1).replies("Halves come first.")
    provider.answers(verdict(), times=None)
    server = embedded.serve()
    learner = Learner(server.url, embedded.token)
    learner.start()
    job_id = drills.stall_after_two_chunks(embedded, learner, provider)
    with learner.streaming(content="What is a half?") as response:
        drills.first_words(response)
        server.kill()
    assert "WARNING" not in server.output
    # Leases that would last for years, and a message that a power failure cut short.
    for table in ("tutoring_turn", "jobs_job"):
        embedded.sql(f"UPDATE {table} SET lease_until = '2999-01-01 00:00:00'")
    (embedded.data / "run/queue/0_cut.peldano.msg").write_text('{"body": ')

    learner.http.base_url = embedded.serve().url

    assert embedded.sql("SELECT error_code FROM tutoring_turn") == [("interrupted",)]
    assert [message["content"] for message in learner.transcript()] == ["What is a half?"]
    assert learner.quota()["daily_used"] == 0
    assert learner.post("retry").json()["assistant_message"]["content"] == "Halves come first."
    assert drills.completed(learner, job_id)["result"]["missing_chunks"] == []
    assert drills.times_asked(provider) == [1, 1, 2, 2, 2]
    assert learner.quota("generations")["daily_used"] == 1
    drills.assert_books_balance(embedded)


def test_sigterm_lets_replies_finish_even_if_their_tab_is_closed(embedded, provider):
    gates = threading.Event(), threading.Event()
    provider.replies("Nobody is reading.", gate=gates[0]).replies("You are.", gate=gates[1])
    provider.answers(verdict(), times=None)
    server = embedded.serve()
    learner = Learner(server.url, embedded.token)
    learner.start()
    learner.leave_mid_reply("Back soon")
    learner.start()

    with learner.streaming(content="Still here") as response:
        events = drills.first_words(response)
        server.terminate()
        until(lambda: refuses_connections(server.url))
        gates[1].set()
        assert dict(events)["done"]["assistant_message"]["content"] == "You are."
    server.says(r"(?s)(message/stream 200.*){2}")
    gates[0].set()

    assert server.wait() == 0
    said = embedded.sql("SELECT content FROM tutoring_message WHERE role = 'assistant'")
    assert sorted(said) == [("Nobody is reading.",), ("You are.",)]
    drills.assert_books_balance(embedded)


def refuses_connections(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) != 0
