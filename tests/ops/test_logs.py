import logging
from io import StringIO

import httpx
import pytest

from apps.core.logs import Discreet
from tests.fixtures.learning import eventually

PRIVATE = "my dog ate the homework"


@pytest.fixture
def log():
    """Call it with something that will be logged; it returns the whole log once that is in it."""
    handler = logging.StreamHandler(text := StringIO())
    handler.setFormatter(Discreet())
    logging.getLogger().addHandler(handler)
    yield lambda expected: eventually(lambda: expected in text.getvalue()) and text.getvalue()
    logging.getLogger().removeHandler(handler)


def test_a_request_leaves_one_line_with_its_id_and_without_its_secrets(server, log):
    answer = httpx.get(f"{server}/join/secret-code?q=secret-words", timeout=60, trust_env=False)
    httpx.get(f"{server}/secret-path", timeout=60, trust_env=False)

    line = f"{answer.headers['X-Request-ID']} apps.ops.access GET /join/<slug:code> 404"
    assert log(line).count(line) == 1
    assert "secret" not in log("GET (no route) 404")


@pytest.mark.parametrize(("given", "kept"), [("a1.b-2", True), ("a b", False), ("a" * 65, False)])
def test_the_proxys_id_is_kept_if_it_is_a_plain_one(server, given, kept):
    answer = httpx.get(
        f"{server}/healthz", headers={"X-Request-ID": given}, timeout=60, trust_env=False
    )
    assert (answer.headers["X-Request-ID"] == given) == kept


def test_a_turns_task_logs_under_its_requests_id_and_without_the_key(learner, provider, log):
    provider.fails(failure="bad_key")
    learner.send(PRIVATE, headers={"X-Request-ID": "turn-7"})

    written = log("turn-7 apps.generations.attempt")
    assert "bad_key" in written
    assert "test-key" not in written
    assert PRIVATE not in written


def test_a_crash_shows_where_it_happened_but_not_what_it_quoted(learner, log, monkeypatch):
    def crash(*args, **kwargs):
        try:
            int(PRIVATE)
        except ValueError as error:
            raise RuntimeError(PRIVATE) from error

    monkeypatch.setattr("apps.sessions.turn.send", crash)
    answer = learner.post("message", content=PRIVATE)

    written = log(f"{answer.headers['X-Request-ID']} django.request")
    assert answer.status_code == 500
    assert all(part in written for part in ("in crash", "ValueError", "RuntimeError"))
    assert PRIVATE not in written
    assert learner.url("message") not in written


def test_libraries_lose_the_values_in_their_messages(log):
    library, error = logging.getLogger("library"), ValueError(PRIVATE)
    library.warning(
        "Task %(id)d raised %(error)r on %(args)s", {"id": 7, "error": error, "args": PRIVATE}
    )
    library.error(f"Never retrieved: {error!r}", exc_info=error)
    library.warning("Could not read %s after %d tries", PRIVATE, 3)

    written = log("Could not read … after 3 tries")
    assert "Task 7 raised 'ValueError' on …" in written
    assert PRIVATE not in written
