"""The voice buttons in Chromium, added to the pronunciation page as any page includes them."""

from pathlib import Path

import pytest
from django.template import engines
from django.templatetags.static import static
from playwright.sync_api import expect

from tests.fixtures.browser import assert_accessible
from tests.speech.sounds import spoken

CONTROLS = """
<article lang="en"><div id="reply"></div>
{% include "speech/listen_button.html" with source="#reply" %}</article>
<textarea id="answer" aria-label="Answer"></textarea>
{% include "speech/dictate_button.html" with into="answer" lang="de" %}
{% include "speech/talk.html" with lang="de" %}
"""
SET_UP = """async ([controls, text, assets]) => {
  document.querySelector("main").insertAdjacentHTML("beforeend", controls);
  const { render } = await import(`${assets}markdown/render.js`);
  const { offerTalk } = await import(`${assets}speech/talk.js`);
  const reply = document.getElementById("reply");
  await render(reply, text);
  const send = async (text) => (await render(reply, `You said [[de:${text}]]`), reply);
  offerTalk({ send, latest: () => reply });
}"""
MICROPHONE_IS_OFF = "streams.length > 0 && streams.every((stream) => !stream.active)"


@pytest.fixture
def open_with(open_browser, user, spanish):
    def open_(reply="Hello"):
        page = open_browser(user, width=390)
        page.add_init_script(path=Path(__file__).with_name("devices.js"))
        page.goto(f"/projects/{spanish.pk}/pronunciation")
        controls = engines["django"].from_string(CONTROLS).render()
        page.evaluate(SET_UP, [controls, reply, static("")])
        return page

    return open_


def speak(page, text):
    page.evaluate("speakIntoMicrophone", list(spoken(text, "de")))


def test_each_span_is_read_in_its_language_and_only_on_the_device(open_with, provider):
    page = open_with(
        "Say [[de:Guten Tag]], not [[es:Hola]]. [1](/materials/1/pages/2#cited)\n\n"
        r"$\frac{x+1}{2} \le y^2$ and $0.\overline{3}$"
        "\n\n```\nprint(1)\n```"
    )
    page.get_by_role("button", name="Read aloud").click()
    page.get_by_text("This device has no voice for Spanish.").wait_for()
    assert page.evaluate("said") == [
        ["en-US", "Say"],
        ["de_DE", "Guten Tag"],
        ["en-US", ", not"],
        [
            "en-US",
            "open bracket, x plus 1, close bracket, over 2 is at most y squared"
            " and 0 point, repeating 3",
        ],
    ]
    assert_accessible(page)


def test_dictation_waits_to_be_checked_and_talk_sends_after_a_pause(open_with, provider):
    provider.hears("Guten Tag").hears("Wie geht es?")
    page = open_with()
    page.get_by_label("Answer").fill("Hallo.")
    page.get_by_role("button", name="Dictate").click()
    page.get_by_role("button", name="Dictate", pressed=True).wait_for()
    speak(page, "Guten Tag")
    page.get_by_role("button", name="Dictate").click()
    expect(page.get_by_label("Answer")).to_have_value("Hallo. Guten Tag")
    assert page.evaluate(MICROPHONE_IS_OFF)

    page.get_by_role("button", name="Talk hands-free").click()
    page.get_by_text("Your turn.").wait_for()
    speak(page, "Wie geht es?")
    page.get_by_text("You said").wait_for()
    page.get_by_text("Your turn.").wait_for()
    assert [text for _, text in page.evaluate("said")] == ["Hello", "You said", "Wie geht es?"]
    page.keyboard.press("Escape")
    assert page.evaluate(MICROPHONE_IS_OFF)
    assert len(provider.requests) == 2
