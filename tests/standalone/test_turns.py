"""Turns in private mode, in a real browser: one origin hosts it, and the vendors are on another."""

import json
import threading

import pytest
from playwright.sync_api import expect

from apps.providers.errors import Failure, ProviderError
from tests.fixtures.learning import request_only, transition, verdict
from tests.support.private_mode import KEY
from tests.support.vendors import BROWSER_HEADER, PROVIDERS

HEADERS = {
    "openai": {"authorization"},
    "compatible": {"authorization"},
    "gemini": {"x-goog-api-key"},
    "anthropic": {"authorization", "anthropic-version", BROWSER_HEADER},
}


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_full_cycle_goes_to_the_vendor_and_nothing_of_it_to_the_host(tab, host, name):
    script = tab.begin(name)
    script.answers(verdict(mistakes=["Adds denominators"])).answers(verdict(), times=None)
    script.answers(transition(), "summary", times=None)
    for step in range(1, 7):
        tab.say(f"My secret answer {step}")
        assert tab.step() == step + 1
    tab.sees("After this one: Multiplying fractions")
    script.replies("Well done.").replies("Now for products.")
    tab.say("My secret answer 7")
    tab.sees("Now for products.", "#transcript")
    tab.sees("You can add fractions.", ".milestone")
    assert tab.step() == 1
    for known in ("Multiplying fractions", "You can add fractions.", "Adds denominators"):
        assert known in script.requests[-1].text
    assert len(script.requests) == 2 + 7 + 7 + 2  # openings, replies, verdicts, transitions

    preflight = script.preflights[0]
    assert preflight["Origin"] == host.origin
    asked_for = set(preflight["Access-Control-Request-Headers"].split(","))
    assert asked_for == HEADERS[name] | {"content-type"}
    assert {request.key for request in script.requests} == {KEY}
    assert not {"Cookie", "Referer"} & set(script.requests[-1].headers)
    assert {(method, status < 400) for method, status, _ in host.requests} == {("GET", True)}
    for private in (KEY, "secret", "Fractions"):
        assert not any(private in whole for _, _, whole in host.requests)


def test_each_vendors_failures_are_told_in_the_servers_words(publish, vendors):
    tab = publish().go()
    body = """
        const { explain } = await import("./static/standalone/dom.js");
        const call = { system: "", messages: [], max_tokens: 9 };
        return m.generate(given, call, new AbortController().signal).catch(explain);"""
    elsewhere = vendors.url_for("compatible") + "/chat/completions"
    ways = [
        *(({"failure": code}, code) for code in ("bad_key", "no_credit", "rate_limit")),
        ({"failure": "unknown_model"}, "unknown_model"),
        ({"status": 503}, "server_error"),
        ({"error_after": 1}, "server_error"),
        ({"cut_after": 1}, "cut_off"),
        ({"end_after": 1}, "cut_off"),
        ({"finish": "refusal"}, "refusal"),
        ({"redirect": elsewhere}, "wrong_address"),
    ]

    def check(name, how, code):
        vendors.reset()
        vendors.scripts[name].replies(**how)
        route = {"provider": name, "address": vendors.url_for(name), "model": "m", "key": KEY}
        assert tab.call("providers", body, route) == ProviderError(Failure(code), name).detail

    for name in PROVIDERS:
        for way in ways:
            check(name, *way)
            assert sum(len(script.requests) for script in vendors.scripts.values()) == 1
    tab.call("shipped", "m.shipped.providers.openai.timeout = 1")
    check("openai", {"stall_after": 1}, "timeout")


def test_a_turn_can_fail_be_stopped_or_lose_its_page_and_be_retried_without_a_duplicate(tab):
    script = tab.begin()
    script.answers(verdict(), times=None).replies(failure="bad_key")
    tab.write("A quarter")
    tab.sees("OpenAI did not accept the key.")
    script.replies("Stopped here and not later", gate=threading.Event())
    tab.press("Try again")
    tab.sees("Stopped", "#coming")
    tab.press("Stop")
    tab.sees("You stopped this reply")
    assert [asked for asked in script.requests if not asked.schema][-1].wait_for_hang_up()

    script.replies("Reloaded here and not later", gate=threading.Event())
    tab.press("Ask for the reply again")
    tab.sees("Reloaded", "#coming")
    tab.page.fill("#composer textarea", "A draft")
    tab.page.reload()
    tab.sees("The page was closed before the tutor had finished.")
    expect(tab.page.locator("#composer textarea")).to_have_value("A draft")
    assert tab.step() == 1
    script.replies("<think>It is a quarter.</think> Right.", finish="length")
    tab.press("Try again")
    tab.sees("Cut off at the length limit.")
    assert tab.step() == 2
    assert tab.said()[1:] == ["A quarter", "Stopped", "Right."]
    assert sum(bool(asked.schema) for asked in script.requests) == 1
    assert KEY not in json.dumps(tab.stored())


def test_the_threshold_is_a_setting_and_only_a_whole_verdict_moves_the_learner(tab):
    script = tab.begin()
    tab.go("/settings").page.fill("#threshold", "0.95")
    tab.press("Save", "#preferences")
    tab.sees("Saved.")
    tab.go("/sessions/1").sees("What is a half")
    script.answers(verdict()).answers(verdict(confidence=1), finish="length").answers(
        "Fine.", times=2
    )
    for step, reason in [
        (1, "Not sure yet"),
        (1, "could not be checked"),
        (2, "move on unchecked"),
    ]:
        tab.say("A quarter")
        tab.sees(reason, "#transcript")
        assert tab.step() == step
    expect(tab.page.locator(".stairs .unchecked")).to_have_count(1)


def test_a_learner_can_switch_come_back_get_help_and_resume(tab):
    script = tab.begin()
    script.answers(verdict(suggested_step=5)).answers(request_only("switch", wanted="Decimals"))
    script.answers(request_only("switch", wanted="1. Fractions"))
    for text, step in [("A quarter", 5), ("Decimals, please", 1), ("Back again", 5)]:
        tab.say(text)
        assert tab.step() == step
    script.answers(request_only(concern="bullying")).replies(status=503)
    tab.write("They hit me every day")
    tab.sees("findahelpline.com", ".help-panel")
    tab.press("Try again")
    tab.sees("findahelpline.com", "#transcript")
    expect(tab.page.locator("[data-action=wish]:visible")).to_have_count(0)
    script.answers(request_only())
    tab.say("Can we go on?")
    tab.press("I know this")
    tab.sees("Challenge.", "#staircase")
    tab.go("/sessions/1/end").press("End without rating")
    tab.press("New session")
    tab.page.wait_for_url("**/sessions/2")
    expect(tab.page.locator("#transcript .message")).to_have_count(1)
    assert tab.step() == 5


def test_two_tabs_show_one_session_and_take_one_turn_at_a_time(tab):
    script = tab.begin(remember=True)
    other = tab.another("/sessions/1")
    gate = threading.Event()
    script.answers(verdict(), times=None).replies("Slowly does it", gate=gate)
    tab.write("A quarter")
    other.sees("answering in another tab")
    refused = "return m.send(1, 'An eighth').catch((error) => error.code)"
    assert other.call("turn", refused) == "turn_in_progress"
    gate.set()
    other.sees("Slowly does it", "#transcript")
    assert other.step() == 2

    script.replies("Never finished", gate=threading.Event())
    tab.write("A third")
    other.sees("Never", "#coming")
    tab.page.close()
    other.press("Try again")
    other.sees("Step 3 of 7", "#transcript")
    assert len(other.said()) == 5


def test_without_locks_the_later_turn_wins_and_the_earlier_stores_nothing(tab):
    tab.page.context.add_init_script("delete Navigator.prototype.locks")
    script = tab.begin(remember=True)
    other = tab.another("/sessions/1")
    script.answers(verdict(), times=None).replies("First try", gate=threading.Event())
    tab.write("A quarter")
    tab.sees("First", "#coming")
    script.replies("Second try")
    other.press("Try again")
    tab.sees("Second try", "#transcript")
    assert next(asked for asked in script.requests[1:] if not asked.schema).wait_for_hang_up()
    assert (tab.said()[1:], tab.step()) == (["A quarter", "Second try"], 2)


def test_three_hard_sessions_bring_another_method(tab):
    tab.begin()
    for number in (1, 2, 3):
        tab.go(f"/sessions/{number}/end")
        for name, score in [("understanding", 2), ("stress", 5), ("method_fit", 1)]:
            tab.page.check(f"[name={name}][value='{score}']")
        tab.press("End the session")
        tab.press("New session" if number < 3 else "Try “Conversation”")
        tab.page.locator("#composer").wait_for()
    assert tab.stored()["sessions"][-1]["method"] == "dialogic"
