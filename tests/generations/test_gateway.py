"""Structured calls as jobs make them: cache, validation, cost and quota."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal

import pytest
import time_machine
from django.core.cache import cache, caches
from django.db import connection
from pydantic import BaseModel

from apps.core.errors import AppError
from apps.generations import cache as answers
from apps.generations.actions import acting, action_of, submit_action
from apps.generations.call import Call, Unusable
from apps.generations.gateway import ask
from apps.generations.models import Generation, Price
from apps.generations.prices import Tariff
from apps.jobs import lifecycle
from apps.jobs.kinds import KINDS, Kind
from apps.jobs.models import Job
from apps.providers.errors import NoProvider
from apps.providers.types import Message, Usage
from apps.quotas.counters import to_dollars
from apps.quotas.models import Counter, Quota
from apps.quotas.refusals import OverQuota
from apps.quotas.usage import usage_of

pytestmark = pytest.mark.usefixtures("mid_month")
CALL = Call("greeting", "Greet.", [Message("user", "Hello")], max_tokens=1000)


class Greeting(BaseModel):
    words: str


def greet(user, **options):
    with acting(user, "generations") as action:
        return ask(action, CALL, Greeting, **options)


def used(user):
    return usage_of(user, "generations").daily_used


@pytest.fixture
def greeter(provider):
    return provider.answers({"words": "Hi"}, about="words", times=None)


@pytest.fixture
def submit(user, monkeypatch):
    kind = Kind("Greeting", lambda run: ask(action_of(run), CALL, Greeting).value.model_dump())
    monkeypatch.setitem(KINDS, "greet", kind)
    return lambda **options: submit_action(user, "greet", {}, **options)


def test_a_cache_hit_is_free_refunded_and_in_the_ledger(user, greeter, api):
    greet(user)
    assert greet(user).value.words == "Hi"
    hit = api.get("/api/ai-generation/history").json()["results"][0]
    assert (hit["provider"], hit["model"], hit["cost_usd"]) == ("cache", "cached", 0)
    assert len(greeter.requests) == used(user) == 1
    assert api.get("/api/ai-generation/stats").json()["cache_hits"] == 1


def test_fresh_replaces_the_cached_answer(user, greeter):
    greet(user)
    greeter.answers({"words": "Hola"}, about="words")
    assert greet(user, fresh=True).value.words == greet(user).value.words == "Hola"


def test_an_organization_never_gets_anothers_answer(user, stranger, make_user, greeter):
    greet(user)
    assert not greet(stranger).cached and greet(make_user("ben")).cached


def test_a_cached_answer_is_validated_on_the_way_out(user, greeter):
    key = answers.cache_key(
        user, greet(user).route, Call(**{**vars(CALL), "schema": Greeting.model_json_schema()})
    )
    assert answers.recall(key)
    caches["generations"].set(key, '{"words": 5}')
    assert not greet(user).cached


def test_clearing_the_cache_leaves_other_keys(user, greeter):
    greet(user)
    cache.set("other", 1)
    assert answers.clear() == 1 and cache.get("other") == 1 and not greet(user).cached


def test_an_invalid_answer_is_paid_for_but_neither_cached_nor_counted(user, greeter):
    greeter.answers({"words": 5}, about="words")
    with pytest.raises(Unusable):
        greet(user)
    assert used(user) == 0 and usage_of(user, "generations").month_cost > 0
    assert not greet(user).cached


def test_one_repair_is_one_unit(user, greeter):
    greeter.answers({"words": 5}, about="words")
    answer = greet(user, repair=True)
    assert "words: Input should be a valid string" in greeter.requests[1].text
    assert used(user) == 1 and answer.cost_usd == sum(g.cost_usd for g in Generation.objects.all())


def test_json_cut_by_the_token_limit_is_not_mended_into_an_answer(user, greeter):
    greeter.answers('{"words": "Half a sent', about="words", finish="length")
    with pytest.raises(Unusable, match="ran out of room"):
        greet(user)


@pytest.mark.parametrize("vendor", ["openai", "anthropic", "gemini"])
def test_every_kind_of_token_is_billed_once(user, vendors, vendor):
    usage = Usage(
        input=1000, output=100, cache_read=4000, reasoning=0 if vendor == "anthropic" else 50
    )
    vendors.connect(vendor).answers({"words": "Hi"}, about="words", usage=usage, times=None)
    listed = greet(user)
    Price.objects.create(model=listed.model, input=2, output=10, cache_read=Decimal("0.5"))

    expected = Decimal(2000 + 2000 + 1000 + 10 * usage.reasoning) / 10**6
    assert greet(user, fresh=True).cost_usd == expected
    assert usage_of(user, "generations").month_cost == expected + listed.cost_usd
    assert {row.tokens_used for row in Generation.objects.all()} == {usage.total}


def test_list_prices_charge_cached_tokens_less_and_reasoning_as_output():
    cost = Tariff("anthropic", "claude-haiku-5-5").cost
    assert cost(Usage(cache_read=1000)) < cost(Usage(input=1000)) < cost(Usage(cache_write=1000))
    assert cost(Usage(reasoning=1000)) == cost(Usage(output=1000))


def test_a_call_that_spans_the_months_end_is_billed_to_the_month_it_began_in(user, provider):
    with time_machine.travel(datetime(2027, 3, 31, 23, tzinfo=UTC)) as clock:
        provider.answers(lambda _: clock.shift(3600) or {"words": "Hi"}, about="words")
        greet(user)
        assert usage_of(user, "generations").month_cost == used(user) == 0
    march = Counter.objects.get(meter="money")
    assert "2027-03" in march.key and march.used > 0 and march.held == 0


def test_a_job_is_refused_before_it_is_queued(user, submit, vendors, published, api):
    with pytest.raises(NoProvider):
        submit()
    vendors.connect("openai")
    Quota.objects.update_or_create(
        organization=user.organization, defaults={"monthly_budget": "0.0001"}
    )
    with pytest.raises(OverQuota, match="budget"):
        submit()
    assert not published and used(user) == 0
    assert not api.get("/api/ai-generation/quota").json()["can_generate"]


def test_a_failed_job_is_refunded_and_its_retry_is_counted(user, submit, greeter, run_jobs):
    greeter.fails(failure="no_credit", times=1)
    job = submit()
    assert used(user) == 1
    run_jobs()
    assert used(user) == 0
    lifecycle.retry(job)
    run_jobs()
    job.refresh_from_db()
    assert job.result == {"words": "Hi"} and used(user) == 1


def test_a_retry_is_refused_before_it_is_queued_when_the_budget_is_spent(
    user, submit, greeter, run_jobs
):
    greeter.fails(failure="no_credit", times=1)
    job = submit()
    run_jobs()
    Quota.objects.update(monthly_budget=0)
    with pytest.raises(OverQuota, match="budget"):
        lifecycle.retry(job)
    job.refresh_from_db()
    assert job.status == "failed" and used(user) == 0


def test_retries_that_keep_failing_at_a_price_stop_being_free(user, submit, greeter, run_jobs):
    job = submit()
    run_jobs()
    greeter.answers({"words": 5}, about="words", times=10)
    answers.clear()
    Job.objects.update(status="cancelled")
    Quota.objects.update(daily_generations=1)
    for _ in range(5):
        lifecycle.retry(job)
        run_jobs()
    with pytest.raises(OverQuota):
        lifecycle.retry(job)


def test_a_retry_on_ones_own_key_needs_no_unit(user, api, submit, greeter, run_jobs, monkeypatch):
    greeter.fails(failure="no_credit", times=1)
    job = submit()
    run_jobs()
    Quota.objects.update(daily_generations=0)
    monkeypatch.delenv("PELDANO_OPENAI_API_KEY")
    assert api.patch("/api/providers/openai", {"api_key": "my-own-key"}).status_code == 200
    lifecycle.retry(job)
    run_jobs()
    job.refresh_from_db()
    assert job.result == {"words": "Hi"} and used(user) == 0


def test_the_job_of_a_deactivated_member_calls_no_model(user, submit, greeter, run_jobs):
    job = submit()
    user.is_active = False
    user.save()
    run_jobs()
    job.refresh_from_db()
    assert job.error_code == "account_inactive" and not greeter.requests and used(user) == 0


def test_a_job_cancelled_before_any_call_is_refunded(user, submit, greeter):
    lifecycle.cancel(submit())
    assert used(user) == 0


def test_a_named_provider_never_falls_back(submit, greeter, vendors, run_jobs):
    vendors.connect("anthropic").fails(failure="bad_key")
    job = submit(provider="claude")
    run_jobs()
    job.refresh_from_db()
    assert job.error_code == "bad_key" and not greeter.requests


def during_the_call(act, answer):
    """A vendor's answer that first does something else, as another request would."""

    def in_thread():
        try:
            act()
        finally:
            connection.close()

    def meanwhile(request):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(in_thread).result()
        return answer

    return meanwhile


def test_a_cancelled_job_makes_no_further_call(submit, provider, vendors, run_jobs):
    spare, job = vendors.connect("anthropic"), submit()
    cancel = during_the_call(lambda: lifecycle.cancel(job), "No.")
    provider.answers(cancel, about="words", finish="refusal")
    run_jobs()
    assert not spare.requests and Generation.objects.count() == 1


def test_a_retry_beside_the_cancelled_call_takes_a_unit_of_its_own(user, submit, greeter, run_jobs):
    job = submit()
    again = during_the_call(lambda: lifecycle.retry(lifecycle.cancel(job)), {"words": 5})
    greeter.answers(again, about="words")
    run_jobs()
    assert len(greeter.requests) == used(user) == 2


@pytest.fixture
def generate(api, provider):
    party = {"name": "Party", "type": "birthday", "starts_at": "2030-05-01T18:00:00Z"}
    body = {"event_id": api.post("/api/events", party, format="json").json()["id"], "prompt": "Fun"}
    return lambda: api.post("/api/ai-generation/generate", body, format="json")


def test_deleting_what_a_paid_job_was_for_refunds_nothing(user, submit, greeter, run_jobs):
    """Or else the cached answer could be fetched again for free."""

    def find_it_gone(run):
        ask(action_of(run), CALL, Greeting)
        raise AppError("not_found", "This event has been deleted.")

    KINDS["greet"] = Kind("Greeting", find_it_gone)
    submit()
    run_jobs()
    assert used(user) == 1


@pytest.mark.parametrize("model", ["gpt-6-luna", "gpt-unknown"])
def test_a_job_that_the_budget_cannot_hold_is_refused_before_it_is_queued(
    user, api, vendors, generate, run_jobs, model
):
    vendors.connect("openai", model=model).fails(failure="no_credit")
    Price.objects.create(model=model, input=1, output=5)
    generate()
    run_jobs()
    just_short = to_dollars(Generation.objects.get().held) - Decimal("0.0001")
    Quota.objects.filter(organization=user.organization).update(monthly_budget=just_short)
    assert generate().json().get("code") == "budget_exceeded"
    assert not api.get("/api/ai-generation/quota").json()["can_generate"]


def test_a_prompt_of_digits_is_held_at_a_token_each(user, provider):
    digits = Call("greeting", "", [Message("user", "7" * 20_000)], max_tokens=10)
    Price.objects.create(model="gpt-6-luna", input=100, output=100)
    Quota.objects.create(organization=user.organization, monthly_budget="1.50")
    provider.answers({"words": "Hi"}, about="words", usage=Usage(input=20_000, output=10))
    with pytest.raises(OverQuota), acting(user, "generations") as action:
        ask(action, digits, Greeting)
