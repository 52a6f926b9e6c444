import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from apps.providers import breaker
from apps.providers.types import Route

ROUTE = Route("openai", "gpt-6-luna", "sk-secret")


@pytest.fixture(params=["in process", "in Redis"])
def store(request, settings):
    if request.param == "in Redis":
        settings.REDIS_URL = request.getfixturevalue("redis_server").url


@pytest.fixture
def clock():
    with time_machine.travel(time.time()) as traveller:
        yield traveller


def calls(*outcomes):
    for healthy in outcomes:
        breaker.record(breaker.admit(ROUTE), healthy)


def trip():
    calls(False, True, False, None, False)


@given(st.lists(st.sampled_from([True, False, None]), max_size=30))
def test_it_opens_exactly_when_three_of_the_last_five_failed(outcomes):
    breaker.forget_all()
    counted = []
    for healthy in outcomes:
        ticket = breaker.admit(ROUTE)
        assert (ticket is None) == (counted[-5:].count(False) >= 3)
        if ticket:
            breaker.record(ticket, healthy)
            counted += [] if healthy is None else [healthy]


def test_one_key_does_not_open_it_for_another(store):
    trip()
    assert breaker.admit(ROUTE) is None
    assert breaker.admit(Route("openai", "gpt-6-luna", "sk-other"))


def test_after_a_minute_one_of_many_callers_gets_the_trial(store, clock):
    trip()
    clock.shift(30)
    assert breaker.admit(ROUTE) is None
    clock.shift(31)
    with ThreadPoolExecutor(8) as pool:
        [trial] = filter(None, pool.map(breaker.admit, [ROUTE] * 40))
    breaker.record(trial, True)
    calls(False, False)
    assert breaker.admit(ROUTE)


def test_a_failed_trial_opens_it_for_another_minute(store, clock):
    trip()
    clock.shift(61)
    calls(False)
    assert breaker.admit(ROUTE) is None
    clock.shift(61)
    assert breaker.admit(ROUTE).is_trial


def test_a_cancelled_trial_goes_to_the_next_caller(store, clock):
    trip()
    clock.shift(61)
    calls(None)
    assert breaker.admit(ROUTE).is_trial


def test_a_late_success_from_before_does_not_close_it(store):
    early = breaker.admit(ROUTE)
    trip()
    breaker.record(early, True)
    assert breaker.admit(ROUTE) is None


def test_a_trial_that_never_ends_is_given_to_another(store, clock, monkeypatch):
    monkeypatch.setattr(breaker, "TRIAL_LEASE", 0.01)
    trip()
    clock.shift(61)
    assert breaker.admit(ROUTE).is_trial
    time.sleep(0.05)
    assert breaker.admit(ROUTE).is_trial


def test_staff_see_it_without_the_key_and_can_reset_it(store):
    trip()
    [state] = breaker.states()
    assert (state.provider, state.state) == ("openai", "open")
    assert state.outcomes == [False, True, False, False]
    assert "secret" not in repr(state)
    breaker.reset(state.id)
    breaker.reset("no-such-breaker")
    assert [(state.state, state.outcomes) for state in breaker.states()] == [("closed", [])]


def test_processes_share_the_state_and_the_one_trial(redis_server, settings, clock):
    settings.REDIS_URL = redis_server.url
    trip()
    breaker.forget_all()
    assert breaker.admit(ROUTE) is None
    clock.shift(61)
    assert breaker.admit(ROUTE).is_trial
    breaker.forget_all()
    assert breaker.admit(ROUTE) is None


def test_it_goes_on_without_redis_and_returns_to_it(redis_server, settings, monkeypatch):
    monkeypatch.setattr("apps.core.redis_backoff.RETRY_AFTER_SECONDS", 0)
    settings.REDIS_URL = redis_server.url
    calls(True)
    redis_server.stop()
    trip()
    assert breaker.admit(ROUTE) is None
    redis_server.start()
    trip()
    breaker.forget_all()
    assert breaker.admit(ROUTE) is None
