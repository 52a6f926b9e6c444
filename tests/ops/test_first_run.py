"""A newcomer, the real command, a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.fixtures.learning import transition, verdict

pytestmark = pytest.mark.processes


@pytest.fixture
def tab(chromium):
    page = chromium.new_page()
    page.set_default_timeout(120_000)
    yield page
    page.close()


def create_account(tab, site):
    tab.goto(site.start("--port", 0).says(r"one-time link:\n(\S+)\n")[1])
    tab.get_by_label("Username").fill("ana")
    tab.locator("[name=password1]").fill("seven steps up")
    tab.locator("[name=password2]").fill("seven steps up")
    tab.get_by_role("button", name="Create your account").click()


def start(tab, topic):
    tab.get_by_label("What do you want to learn?").fill(topic)
    tab.get_by_role("button", name="Start").click()


def answer(tab, replies_so_far, text):
    tab.locator(".from-tutor[data-id]").nth(replies_so_far - 1).wait_for()
    tab.get_by_label("Your answer").fill(text)
    tab.get_by_role("button", name="Send").click()
    tab.locator(".from-tutor[data-id]").nth(replies_so_far).wait_for()


def test_from_the_printed_link_into_a_second_cycle(tab, install, vendors):
    script = vendors.scripts["compatible"]
    script.answers(verdict(), times=None).answers(transition(), "cycle_complete", times=None)
    create_account(tab, install())

    tab.get_by_text("Give a server's address").click()
    tab.get_by_label("Address").fill(vendors.url_for("compatible"))
    tab.get_by_label("Model", exact=True).fill("llama3")
    tab.get_by_role("button", name="Test and connect").click()
    start(tab, "Fractions")
    for step in range(1, 8):
        answer(tab, step, f"My answer at step {step}")

    tab.locator(".from-tutor[data-id]").nth(8).wait_for()
    expect(tab.locator(".standing")).to_contain_text(re.compile("Multiplying.*Input", re.DOTALL))


def test_a_real_conversation_with_the_tiny_model(tab, install, tiny_model):
    site = install(**tiny_model.environment)
    create_account(tab, site)
    tab.get_by_role("link", name="Start learning").click()
    start(tab, "Fractions")

    # It may ramble up to the token limit, which takes a minute; its first words are enough.
    expect(tab.locator(".from-tutor .prose")).to_contain_text(re.compile(r"\S"), timeout=120_000)
    tab.evaluate("document.getElementById('stop').click()")
    answer(tab, 1, "Is a half the same as two quarters? Answer yes or no.")

    expect(tab.locator("#state")).to_contain_text("too small to teach")
    calls = site.sql("SELECT purpose, model, status FROM generations_generation ORDER BY id")
    assert calls == [(p, "local/tiny", "completed") for p in ("reply", "evaluator", "reply")]
    assert site.sql("SELECT count(*) FROM tutoring_turn WHERE evidence != ''") == [(0,)]
