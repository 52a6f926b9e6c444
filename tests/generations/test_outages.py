"""A lesson through an outage: the right fallback or message, and nothing left pending."""

import pytest

from apps.generations.models import Generation
from apps.projects.syllabus import replace_syllabus
from apps.quotas.models import Counter, Quota, Reservation
from tests.fixtures.learning import eventually, verdict

pytestmark = pytest.mark.usefixtures("mid_month")
OUTAGES = {
    "server_error": {"status": 500},
    "rate_limit": {"failure": "rate_limit", "retry_after": 120},
    "timeout": {"stall_after": 0},
}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("apps.generations.attempt.PAUSES", (0.01, 0.01))


@pytest.fixture(autouse=True)
def syllabus(project):
    """With one, opening a lesson is a single call."""
    replace_syllabus(project, ["Adding fractions"])


@pytest.fixture
def outage(request, provider, monkeypatch):
    def timeout(asked):
        return 1 if asked.route.provider == "openai" else 60

    if request.param == "timeout":
        monkeypatch.setattr("apps.providers.calls._timeout", timeout)
    provider.fails(**OUTAGES[request.param])
    return request.param


def assert_settled(learner, units):
    assert not Generation.objects.filter(status="pending").exists()
    assert not Reservation.objects.filter(state="open").exists()
    assert not Counter.objects.exclude(held=0).exists()
    quota = learner.quota()
    assert quota["daily_used"] == quota["monthly_used"] == units


@pytest.mark.parametrize("outage", OUTAGES, indirect=True)
def test_alone_a_failing_provider_gives_a_message_and_a_refund(learner, outage):
    turn = learner.send("Hello")
    assert turn["ai_error_code"] == outage and turn["assistant_message"] is None
    assert_settled(learner, units=0)


@pytest.mark.parametrize("outage", OUTAGES, indirect=True)
def test_the_lesson_goes_on_with_the_next_provider(learner, outage, vendors):
    vendors.connect("anthropic").replies("Still here.").answers(verdict())
    turn = learner.send("Hello")
    assert turn["assistant_message"]["content"] == "Still here."
    assert turn["session"]["cycle_step"] == 2
    assert_settled(learner, units=1)


def test_a_stream_that_dies_does_not_fall_back_and_is_billed_by_estimate(
    learner, provider, vendors
):
    provider.replies("One two three four.", cut_after=2).answers(verdict())
    spare = vendors.connect("anthropic")
    turn = learner.send("Hello")
    assert turn["ai_error_code"] == "cut_off" and turn["session"]["cycle_step"] == 1
    row = Generation.objects.get(purpose="reply")
    assert row.status == "failed" and row.estimated and row.output_tokens and not spare.requests
    assert learner.quota()["month_cost_usd"] > 0
    assert_settled(learner, units=0)


def test_a_stream_that_dies_before_its_first_word_is_billed_for_the_prompt(learner, provider):
    provider.replies(end_after=0, times=None)
    assert learner.events("open")[-1][1]["ai_error_code"] == "cut_off"
    row = Generation.objects.get()
    assert row.estimated and row.cost_usd and not row.output_tokens
    assert_settled(learner, units=0)


@pytest.mark.parametrize(
    ("how", "requests"),
    [
        ({"status": 500}, 3),
        ({"failure": "rate_limit", "retry_after": 120}, 1),
        ({"failure": "no_credit"}, 1),
        ({"failure": "bad_key"}, 1),
    ],
)
def test_retries_are_bounded(learner, provider, how, requests):
    provider.fails(**how)
    assert learner.events("open")[-1][1]["ai_error"]
    assert len(provider.requests) == requests and Generation.objects.count() == 1


def test_a_retry_waits_as_long_as_it_is_told(learner, provider, monkeypatch):
    import asyncio

    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda s: waits.append(s) or sleep(0 if s == 7 else s))
    provider.fails(failure="rate_limit", retry_after=7, times=1)
    assert learner.events("open")[-1][1]["ai_error"] is None and 7 in waits


def test_refusals_are_refunded_to_the_class_but_are_no_way_round_a_members_cap(learner, provider):
    learner.quota()
    Quota.objects.update(member_turns=1)
    provider.fails(failure="no_credit", times=1)
    provider.replies("No.", finish="refusal")
    codes = [learner.events("open")[-1][1]["ai_error_code"] for _ in range(2)]
    assert codes == ["no_credit", "refusal"]
    assert learner.post("open").json()["code"] == "daily_quota_exceeded"
    assert_settled(learner, units=0)


def test_an_open_breaker_spares_the_provider(learner, provider):
    provider.fails(status=500)
    codes = [learner.events("open")[-1][1]["ai_error_code"] for _ in range(4)]
    assert codes == [*["server_error"] * 3, "breaker_open"] and len(provider.requests) == 9
    assert_settled(learner, units=0)


def test_a_bad_key_never_opens_the_breaker_or_reaches_the_ledger(learner, provider):
    provider.fails(failure="bad_key", times=5)
    for _ in range(5):
        learner.events("open")
    assert learner.events("open")[-1][1]["ai_error"] is None
    assert "test-key" not in str(list(Generation.objects.values()))


def test_over_quota_is_refused_before_a_stream_opens_and_stores_nothing(learner, provider, user):
    Quota.objects.update_or_create(organization=user.organization, defaults={"daily_turns": 0})
    refused = learner.post("message/stream", content="Hello")
    assert (refused.status_code, refused.json()["code"]) == (403, "daily_quota_exceeded")
    assert not learner.transcript() and not provider.requests


def test_a_stop_between_two_tries_keeps_the_unit_and_bills_nothing(learner, provider, monkeypatch):
    import asyncio

    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda s: waits.append(s) or sleep(s))
    provider.fails(failure="rate_limit", retry_after=9)
    with learner.streaming("open"):
        eventually(lambda: 9 in waits)
    learner.post("stop")
    assert learner.quota()["month_cost_usd"] == 0
    assert_settled(learner, units=1)


def test_an_empty_reply_passes_to_the_next_provider(learner, provider, vendors):
    provider.replies("")
    vendors.connect("anthropic").replies("Still here.")
    assert learner.events("open")[-1][1]["assistant_message"]["content"] == "Still here."


def test_a_spent_budget_is_a_refusal_also_while_the_breaker_is_open(learner, provider, user):
    provider.fails(status=500)
    for _ in range(3):
        learner.events("open")
    Quota.objects.filter(organization=user.organization).update(monthly_budget=0)
    refused = learner.post("message", content="Hello")
    assert (refused.status_code, refused.json().get("code")) == (403, "budget_exceeded")
