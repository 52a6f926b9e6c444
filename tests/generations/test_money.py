"""A call on a shared key always counts against the budget, and users are told the truth of it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.db import connection, transaction

from apps.accounts.preferences import as_seen_by
from apps.core import loop
from apps.core.errors import AppError
from apps.generations import actions, ledger
from apps.generations.attempt import Attempt
from apps.generations.call import Call, Stopped
from apps.generations.gateway import complete, generate
from apps.generations.models import Generation, Price
from apps.generations.notices import turn_notice
from apps.generations.prices import tariff_for
from apps.providers.errors import Failure, ProviderError
from apps.providers.routes import routes_for
from apps.providers.types import Message, Route, Usage
from apps.quotas.models import Quota
from apps.quotas.refusals import OverQuota
from apps.quotas.usage import usage_of
from tests.fixtures.learning import eventually
from tests.fixtures.people import site_as
from tests.support.dialects import event

pytestmark = pytest.mark.usefixtures("mid_month")
CALL = Call("reply", "", [Message("user", "Hello")], max_tokens=1000)
HOME = "http://localhost:8000/v1"


def say(user, call=CALL):
    try:
        with actions.acting(user, "turns") as action:
            return complete(action, call)
    finally:
        connection.close()


def limit(user, **limits):
    Quota.objects.update_or_create(organization=user.organization, defaults=limits)


@pytest.mark.parametrize(
    ("route", "source"),
    [
        (Route("openai", "gpt-6-luna", "key", HOME), "list"),
        (Route("openai", "gpt-unheard-of", "key", HOME), "estimate"),
        (Route("openai", "gpt-unheard-of", "key", HOME, metered=False), "unknown"),
        (Route("compatible", "compatible/deepseek-chat", "k", "https://api.deepseek.com"), "list"),
        (Route("compatible", "compatible/deepseek-chat", "key", HOME), "estimate"),
        (Route("compatible", "compatible/deepseek-chat", "", HOME), "free"),
        (Route("compatible", "compatible/llama3", "", HOME), "staff"),
        (Route("compatible", "compatible/llama3:latest", "key", HOME), "staff"),
        (Route("compatible", "compatible/gpt-4.1", "key", HOME), "estimate"),
    ],
)
def test_where_a_price_comes_from(db, route, source):
    for name in ("Llama3", "gpt-4.1"):
        Price.objects.create(model=name, input=1, output=1)
    assert tariff_for(route).source == source


def test_an_unpriced_model_spends_the_budget_and_is_marked(user, vendors, api, site):
    vendors.connect("compatible").replies(usage=Usage(input=20_000, output=1000), times=None)
    limit(user, monthly_budget="0.3")
    assert say(user).cost_usd == Decimal("0.25")
    with pytest.raises(OverQuota, match="resets on April 1, 2027"):
        say(user)
    assert api.get("/api/ai-generation/history").json()["results"][0]["price_estimated"]
    assert api.get("/api/ai-generation/quota").json()["month_cost_is_estimate"]
    page = site.get("/settings/usage").text
    assert "$0.25 (estimate)" in page and "Part of this is an estimate" in page


def test_the_cost_that_the_server_reports_comes_first(user, vendors):
    Price.objects.create(model="llama3", input=1, output=1)
    choice = {"delta": {"content": "Hi"}, "finish_reason": "stop"}
    vendors.connect("compatible").replies(raw=[event({"choices": [choice], "usage": {"cost": 2}})])
    say(user)
    assert usage_of(user, "turns").month_cost == 2


def test_an_interrupted_call_on_an_unpriced_model_is_not_free(user, vendors):
    vendors.connect("compatible")
    Attempt.open_ahead(actions.begin(user, "turns", routes_for(user)), CALL)
    ledger.abandon(Generation.objects.all())
    row = Generation.objects.get()
    assert row.cost_usd > 0 and row.price_estimated


def test_staff_are_told_of_a_price_that_fits_no_model(superuser, vendors):
    vendors.connect("compatible")

    def add(model):
        price = {"model": model, "input": 1, "output": 1}
        return site_as(superuser).post("/admin/generations/price/add/", price, follow=True).text

    assert "Check the spelling" not in add("llama3")
    assert "Check the spelling" in add("lama3")


def test_calls_wait_their_turn_for_money_that_is_only_held(user, provider):
    Price.objects.create(model="gpt-6-luna", input=0, output=1000)  # each holds $1
    limit(user, monthly_budget="1.5")
    provider.replies("One two.", gate=(gate := threading.Event()))
    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(say, user) for _ in range(3)]
        eventually(lambda: provider.requests)
        with transaction.atomic():
            action = actions.begin(user, "turns", routes_for(user))
            assert Attempt.open_ahead(action, CALL) is None
            assert Generation.objects.count() == 1
        gate.set()
        assert all(call.result().value for call in calls)


@pytest.mark.parametrize(
    ("limits", "words", "used_up"),
    [
        ({"daily_turns": 7}, "7 tutor turns left. The count resets at 00:00 UTC", False),
        ({"monthly_turns": 1}, "1 tutor turn left. It resets on March 31, 2027 at 18:00", False),
        ({"daily_turns": 7, "monthly_budget": "0.00001"}, "budget", True),
        ({"daily_turns": 7, "monthly_budget": "2"}, "nearly spent", False),
        ({"member_turns": 0}, "You have used your", True),
    ],
)
def test_a_learner_is_told_of_the_nearest_limit_alone(user, provider, limits, words, used_up):
    Price.objects.create(model="gpt-6-luna", input=0, output=1000)
    [route] = routes_for(user)
    assert turn_notice(user, route) is None
    limit(user, **limits)
    user.timezone = "America/Mexico_City"
    with as_seen_by(user):
        notice = turn_notice(user, route)
    assert words in notice.text and notice.used_up == used_up


def test_an_answer_to_a_cut_prompt_is_billed_and_discarded(user, vendors):
    vendors.connect("compatible").replies(usage=Usage(input=2048, output=9))
    with pytest.raises(AppError, match="context length") as error:
        say(user, Call("analysis", "Read.", [Message("user", "some words " * 3000)], 100))
    assert error.value.code == "prompt_cut" and Generation.objects.get().cost_usd > 0


def test_an_answer_that_anthropic_disowns_is_discarded(user, vendors):
    vendors.connect("anthropic").replies('{"advance": true}', finish="invalid")
    with pytest.raises(AppError) as error:
        say(user)
    assert error.value.code == "invalid_answer"


def test_a_call_dropped_because_another_met_an_outage_is_not_billed(user, provider):
    provider.replies(delay=60)
    with actions.acting(user, "turns") as action:
        calling = loop.spawn(generate(action, CALL))
        eventually(lambda: provider.requests)
        outage = ProviderError(Failure.SERVER_ERROR, "openai")
        loop.current().call_soon_threadsafe(action.stop, outage)
        assert isinstance(calling.exception(), Stopped)
    assert list(Generation.objects.values_list("status", "cost_usd")) == [("failed", 0)]
