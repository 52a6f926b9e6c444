import threading

import pytest
from playwright.sync_api import expect

from apps.sessions.lifecycle import end_session, start_session
from apps.sessions.models import Message, Rating
from tests.fixtures.browser import assert_accessible, second_click
from tests.fixtures.learning import request_only, transition, verdict


def answer(page, text):
    expect(page.get_by_role("button", name="Send")).to_be_visible()
    page.get_by_label("Your answer").fill(text)
    page.get_by_label("Your answer").press("Enter")


@pytest.fixture
def chat(page, provider, project):
    provider.replies("What is a half?").answers({"subtopics": ["Halves"]}, about="subtopics")
    provider.answers(request_only(), times=None)
    page.goto(start_session(project).get_absolute_url())
    page.locator("[data-id]").wait_for()
    return page


def test_from_a_topic_through_a_cycle_to_the_rating(open_browser, user, provider):
    provider.answers(verdict(), about="advance", times=None)
    provider.answers(transition(), about="cycle_complete", times=None)
    page = open_browser(user, width=390)
    page.goto("/")
    assert_accessible(page)
    page.get_by_label("What do you want to learn?").fill("Fractions")
    page.get_by_role("button", name="Start").click()

    for step in range(1, 8):
        page.locator(".from-tutor[data-id]").nth(step - 1).wait_for()
        expect(page.locator(".stairs [aria-current] b")).to_have_text(str(step))
        answer(page, f"Answer {step}")

    page.locator(".from-tutor[data-id]").nth(8).wait_for()
    expect(page.locator(".milestone")).to_contain_text("Multiplying fractions")
    expect(page.locator(".standing")).to_contain_text("Multiplying fractions")
    assert_accessible(page)

    page.get_by_label("Session menu").click()
    page.get_by_role("link", name="End the session").click()
    page.get_by_text("How did it go?").click()
    for name in ("understanding", "stress", "method_fit"):
        page.locator(f"[name={name}][value='4']").check()
    assert_accessible(page)
    page.get_by_role("button", name="End the session").click()
    expect(page.locator("#ended")).to_contain_text("Answer 7")
    assert Rating.objects.get().stress == 4


def test_html_stays_text_and_maths_is_rendered(chat, provider):
    provider.replies("<img src=x onerror=alert(1)> ![x](http://127.0.0.1:9/x.png) $x^2$", pace=0.05)
    answer(chat, "<script>alert(1)</script>")
    chat.locator("[data-id] math").wait_for()
    expect(chat.locator("#transcript")).to_contain_text("<script>alert(1)</script>")
    expect(chat.locator("#transcript")).to_contain_text("<img src=x")
    assert chat.locator("#transcript :is(img, script)").count() == 0
    assert_accessible(chat)


def test_a_reload_picks_the_reply_up_where_it_is(chat, provider):
    provider.replies("Half of the whole.", gate=(gate := threading.Event()))
    answer(chat, "One of two")
    expect(chat.locator("[data-provisional] .prose")).to_have_text("Half")
    chat.reload()
    expect(chat.locator("[data-provisional] .prose")).to_have_text("Half")
    gate.set()
    expect(chat.locator("[data-id]").nth(2)).to_contain_text("Half of the whole.")


def test_stop_marks_the_reply_and_a_failure_offers_a_retry(chat, provider):
    provider.replies("Half of the whole.", stall_after=1)
    answer(chat, "One of two")
    expect(chat.locator("[data-provisional] .prose")).to_have_text("Half")
    chat.get_by_role("button", name="Stop").click()
    expect(chat.locator("[data-id] .badge")).to_have_text("You stopped this reply")

    provider.replies("", failure="bad_key").replies("Here I am again.")
    answer(chat, "Go on")
    expect(chat.locator("#state")).to_contain_text("did not accept the key")
    chat.get_by_role("button", name="Try again").click()
    expect(chat.locator("[data-id]").last).to_contain_text("Here I am again.")
    assert Message.objects.filter(content="Go on").count() == 1


def test_a_refused_message_stays_in_the_box(chat):
    answer(chat, "x" * 20_001)
    expect(chat.locator("#refusal")).to_contain_text("20,000 characters")
    expect(chat.get_by_label("Your answer")).to_have_value("x" * 20_001)


def test_a_double_click_on_send_does_not_stop_the_reply(chat, provider):
    provider.replies("Half of the whole.", gate=(gate := threading.Event()))
    asked = []
    chat.on("request", lambda request: asked.append(request.url))
    answer(chat, "One of two")
    second_click(chat.get_by_role("button", name="Stop"))
    gate.set()
    expect(chat.locator("[data-id]").nth(2)).to_contain_text("Half of the whole.")
    assert not [url for url in asked if "/stop" in url]


def test_a_message_that_has_not_reached_the_server_outlasts_a_reload(chat):
    chat.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    answer(chat, "One of two")
    expect(chat.get_by_label("Your answer")).to_have_value("")
    chat.reload()
    expect(chat.get_by_label("Your answer")).to_have_value("One of two")


def test_a_turn_is_shown_although_the_connection_drops_just_after_it(chat, provider):
    provider.replies("Half of the whole.")
    behind = lambda route: route.continue_(headers={**route.request.headers, "x-page-after": "0"})  # noqa: E731
    chat.route("**/message/stream", behind)  # so that the page has to ask for what changed
    chat.route("**/changes*", lambda route: route.abort(), times=1)
    answer(chat, "One of two")
    expect(chat.locator("[data-id]").nth(2)).to_contain_text("Half of the whole.")
    expect(chat.locator("#refusal")).to_be_hidden()
    chat.reload()
    expect(chat.get_by_label("Your answer")).to_have_value("")


def test_an_answer_sent_again_after_a_cut_connection_counts_once(chat, provider):
    provider.answers(verdict(), times=None)
    chat.route("**/message/stream", lambda route: route.fetch() and route.abort(), times=1)
    answer(chat, "One of two")
    expect(chat.get_by_label("Your answer")).to_have_value("One of two")
    chat.get_by_role("button", name="Send").click()
    expect(chat.locator("[data-id]")).to_have_count(3)
    expect(chat.locator(".stairs [aria-current] b")).to_have_text("2")
    assert Message.objects.filter(role="user").count() == 1


def test_the_verdict_shows_before_the_reply_and_an_unsure_one_says_why(chat, provider):
    provider.answers(verdict(confidence=0.4, reason="Perfect!"))
    provider.replies("How did you get it?", gate=(gate := threading.Event()))
    answer(chat, "3")
    expect(chat.locator(".verdict[data-provisional]")).to_contain_text("Not sure yet")
    gate.set()
    expect(chat.locator("[data-id]").last).to_contain_text("How did you get it?")
    expect(chat.locator(".verdict")).to_have_text(
        "Not sure yet. Say how you got there, so that it can be checked."
    )


def test_older_messages_load_on_scrolling(page, project):
    session = end_session(start_session(project))
    Message.objects.bulk_create(
        Message(session=session, role="assistant", content=f"Line {n}") for n in range(50)
    )
    page.goto(session.get_absolute_url())
    for count in (40, 50):
        page.wait_for_function(
            "n => (scrollTo(0, 0), document.querySelectorAll('[data-id]').length >= n)", arg=count
        )
    expect(page.locator("[data-id]").first).to_contain_text("Line 0")
    expect(page.locator("[data-id]")).to_have_count(50)


def test_under_a_reply_to_a_concern_no_button_leads_back_to_the_task(page, provider, project):
    provider.answers({"subtopics": ["Halves"]}, about="subtopics")
    provider.answers(request_only(concern="abuse")).answers(request_only())
    page.goto(start_session(project).get_absolute_url())
    page.locator("[data-id]").wait_for()
    wishes = page.locator(".wishes button:visible")
    answer(page, "They hit me at home")
    page.locator(".from-tutor[data-id] + .help-panel").wait_for()
    expect(wishes).to_have_count(0)
    expect(page.get_by_role("link", name="Finish")).to_be_visible()
    answer(page, "Can we go on?")
    expect(wishes).to_have_count(3)
