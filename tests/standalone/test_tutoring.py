"""Private mode in a real browser: one origin hosts it, and the vendors are on another."""

import io
import json
import threading
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from PIL import Image
from playwright.sync_api import expect

from apps.prompts.library import prompt
from apps.providers.errors import Failure, ProviderError
from apps.sessions.models import Session
from tests.fixtures.browser import assert_accessible
from tests.fixtures.learning import request_only, transition, verdict
from tests.support.private_mode import DAMAGED, KEY, Tab, as_file, export_of
from tests.support.vendors import BROWSER_HEADER, PROVIDERS

HEADERS = {
    "openai": {"authorization"},
    "compatible": {"authorization"},
    "gemini": {"x-goog-api-key"},
    "anthropic": {"authorization", "anthropic-version", BROWSER_HEADER},
}


def said(tab):
    return [message["content"] for message in tab.stored()["messages"]]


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
    assert said(tab)[1:] == ["A quarter", "Stopped", "Right."]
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
    tab.press("I know this")
    tab.sees("Challenge.", "#staircase")
    tab.go("/sessions/1/end").press("End without rating")
    tab.press("New session")
    tab.page.wait_for_url("**/sessions/2")
    expect(tab.page.locator("#transcript .message")).to_have_count(1)
    assert tab.step() == 5


def test_the_answer_box_keeps_text_exact_and_takes_maths_code_and_a_picture(publish):
    tab = publish(width=390)
    script, page = tab.begin().answers(verdict(False), times=None), tab.page
    box = page.locator("#composer textarea")
    box.fill("so 3")
    tab.press("Maths symbols")
    tab.press("Fraction")
    page.keyboard.type("4")
    tab.press("Next place in the formula")
    expect(page.locator(".answer-preview mfrac")).to_have_text("34")
    tab.press("Maths symbols")
    tab.press("Write code", "answer-tools")
    for key in ("Tab", "a", "Enter", "b"):
        page.keyboard.press(key)
    expect(box).to_have_value("so $\\frac{3}{4}$\n```\n    a\n    b\n```")
    expect(box).to_have_attribute("autocorrect", "off")

    tab.press("Draw a sketch")
    page.locator(".sketch canvas").click()
    tab.press("Attach the sketch")
    expect(page.locator(".answer-picture img")).to_be_visible()
    assert_accessible(page)
    tab.say("    x = 1\n")
    assert said(tab)[1] == "    x = 1\n"
    assert [len(asked.images) for asked in script.requests[1:]] == [1, 1]
    expect(page.locator(".message-picture")).to_be_visible()
    expect(page.locator(".answer-picture")).to_be_hidden()

    page.set_input_files("[name=file]", {"name": "a.png", "mimeType": "image/png", "buffer": b"x"})
    tab.sees("not a picture", ".answer-notice")


def test_a_database_of_format_1_opens_whole(tab):
    [project] = export_of("One", "Two", summaries=[{"subtopic": "", "summary": ""}])["projects"]
    [session] = project.pop("sessions")
    messages = [message | {"session_id": 1} for message in session.pop("messages")]
    messages[0]["evaluation"] = {"advance": True, "confidence": 1, "reason": "Well seen."}
    messages[0]["evaluation"] |= {"applied": True, "from_step": 1, "to_step": 2}
    tab.page.goto(f"{tab.url}session-prompts.json")
    rows = {"projects": [project], "sessions": [session | {"project_id": 1}], "messages": messages}
    tab.page.evaluate(
        """async (rows) => {
          const { default: Dexie } = await import("./static/standalone/vendor/dexie.min.js");
          const db = new Dexie("peldano-private");
          db.version(1).stores({ settings: "name", projects: "++id, &uid",
            sessions: "++id, project_id, [project_id+uid]", messages: "++id, session_id" });
          for (const name in rows) await db[name].bulkAdd(rows[name]);
          db.close();
        }""",
        rows,
    )
    tab.go("/sessions/1").sees("Well seen. Step 2 of 7", "#transcript")
    tab.sees("Subtopic complete", "#staircase")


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
    assert len(said(other)) == 5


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
    assert (said(tab)[1:], tab.step()) == (["A quarter", "Second try"], 2)


def test_a_key_stays_with_its_tab_and_its_address(tab, vendors):
    tab.begin()
    other = tab.another("/sessions/1")
    other.write("A quarter")
    other.sees("needs a model", "#composer")
    expect(other.page.locator("#composer textarea")).to_have_value("A quarter")

    tab.go("/settings")
    for connection, refusal in [
        ({"key": "", "address": vendors.url_for("compatible")}, "Paste your key."),
        ({"key": "sk-ant-123"}, "a key for Anthropic"),
        ({"key": "my key"}, "does not look like a key"),
        ({"address": "ftp://127.0.0.1"}, "starts with https://"),
    ]:
        tab.fill_connection(**connection)
        tab.sees(refusal, "#connection")

    other.page.get_by_role("link", name="Connect a model").click()
    server = other.fill_connection("compatible", key="")
    other.sees("What is a half")
    tab.go("/sessions/1").sees("What is a half")
    tab.say("A quarter")
    assert {request.key for request in server.requests} == {""}


def test_export_forget_and_import_here_and_into_an_account(tab, api):
    script = tab.begin(remember=True)
    script.answers(verdict()).answers(verdict(), times=None)
    picture = io.BytesIO()
    Image.new("RGB", (3200, 100)).save(picture, "PNG")
    file = {"name": "work.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    tab.page.set_input_files("[name=file]", file)
    tab.say("A quarter 🙂")
    assert Image.open(io.BytesIO(script.requests[-1].images[0])).size == (1600, 50)
    before = said(tab)
    other = tab.another("/sessions/1")
    other.sees("A quarter")
    with tab.go("/settings").page.expect_download() as download:
        tab.press("Export everything")
    content = Path(download.value.path()).read_bytes()
    assert KEY.encode() not in content
    assert b"127.0.0.1" not in content

    tab.press("Forget everything")
    tab.sees("Everything is forgotten")
    other.sees("A tutor that stays in your browser")
    assert not any(tab.stored().values())
    assert tab.page.evaluate("sessionStorage.length + localStorage.length") == 0
    assert other.page.evaluate("sessionStorage.length") == 0

    assert tab.go("/settings").import_file(content) == "Sessions imported: 1. Already there: 0."
    assert tab.import_file(content) == "Sessions imported: 0. Already there: 1."
    assert said(tab) == before
    tab.go().page.get_by_role("link", name="Continue").click()
    assert tab.step() == 2
    expect(tab.page.locator(".message-picture")).to_be_visible()

    api.post("/api/private/import", {"file": ContentFile(content, "a.json")}, format="multipart")
    assert [message.content for message in Session.objects.get().messages.order_by("pk")] == before
    assert Session.objects.get().messages.exclude(picture="").count() == 1


def test_a_tab_that_was_away_during_forgetting_drops_its_key_and_draft(tab):
    tab.begin()
    tab.page.fill("#composer textarea", "Something private")
    other = tab.another("/settings")
    tab.page.goto(f"{tab.url}session-prompts.json")
    other.press("Forget everything")
    other.sees("Everything is forgotten")
    other.begin()
    assert tab.page.evaluate("sessionStorage.length") == 2

    tab.go("/sessions/1").sees("What is a half of a half?")
    assert tab.page.input_value("#composer textarea") == ""
    assert tab.page.evaluate("Object.values(sessionStorage).join('')") == ""


def test_an_import_cannot_damage_or_redirect_anything(tab, vendors):
    tab.begin(remember=True)
    before = tab.go("/settings").stored()
    for content, _code, words in DAMAGED.values():
        assert words in tab.import_file(content)
    assert tab.stored() == before

    elsewhere = {"provider": "openai", "address": vendors.url_for("compatible")}
    data = export_of("One", "Two", id=1, project_id=1, **elsewhere)
    tab.import_file(as_file({**data, "settings": [{"name": "connection", "value": elsewhere}]}))
    for texts in [("One", "Two", "Three"), ("One",), ("One", "Other"), ("One", "Other")]:
        tab.import_file(as_file(export_of(*texts)))
    after = tab.stored()
    assert (after["settings"], after["sessions"][0]) == (before["settings"], before["sessions"][0])
    assert elsewhere["address"] not in json.dumps(after)
    assert said(tab)[1:] == ["One", "Two", "Three", "One", "Other"]


def test_a_reply_is_rendered_and_can_neither_run_nor_load_anything(tab, host):
    script = tab.begin()
    script.replies(
        "**Bold** $x^2$ costs $5 or $6.\n$$\na\n- b\n$$\n```python\nprint('<b>')\n```\n"
        "| a |\n|:-:|\n| 1 |\n\n<img src=leak onerror=alert(1)> ![x](leak.png) [a](leak) "
        "[b](javascript:alert(1)) $\\href{javascript:alert(1)}{c}$ $\\includegraphics{leak}$"
    )
    tab.say("<i>Mine</i>")
    reply = tab.page.locator("#transcript .from-tutor").last
    for selector, count in [("strong", 1), ("math", 2), ("pre .hljs-string", 1), ("td", 1)]:
        expect(reply.locator(selector)).to_have_count(count)
    expect(tab.page.locator("#transcript").locator("img, a, i, li, [href]")).to_have_count(0)
    tab.sees("costs $5 or $6.")
    assert not any("leak" in whole for _, _, whole in host.requests)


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


def test_a_long_imported_session_can_be_read_continued_and_deleted(tab):
    done = {"cycle_step": 7, "summaries": [{"subtopic": "Halves", "summary": "You can halve."}]}
    data = export_of(*map(str, range(131)), lang="es", proposal=transition(), **done)
    script = tab.go().fill_connection()
    tab.page.locator("#topic").wait_for()
    tab.go("/settings").import_file(as_file(data))
    messages = tab.go("/sessions/1").page.locator("#transcript .message")
    expect(messages).to_have_count(100)
    tab.press("Earlier messages")
    expect(messages).to_have_count(131)

    tab.page.click(".menu summary")
    tab.press("Change the method")
    tab.page.check("[name=teaching][value=dialogic]")
    tab.press("Use this method")
    tab.press("Go on: Multiplying fractions")
    expect(messages).to_have_count(132)
    assert prompt("cell.dialogic.1.es") in script.requests[0].text
    tab.press("Hint")
    tab.sees("pista", "#transcript")

    tab.go("/projects/1/edit").page.fill("#id_goal", "Pass the exam")
    tab.press("Save")
    tab.sees("Pass the exam")
    tab.press("Delete")
    tab.sees("What do you want to learn?")
    assert [table for table, rows in tab.stored().items() if rows] == ["settings"]
    tab.go("/sessions/1").sees("not stored in this browser")


def test_the_site_serves_it_in_the_learners_language_on_a_phone(open_browser, server, vendors):
    tab = Tab(open_browser(width=390, locale="es-MX"), f"{server}/private/", vendors).go()
    tab.sees("Un tutor que se queda en tu navegador")
    assert_accessible(tab.page)
    script = tab.fill_connection()
    tab.page.get_by_role("link", name="Elige una meta").click()
    tab.page.fill("#id_topic", "Brüche")
    tab.page.select_option("#id_lang", "de")
    tab.page.select_option("#id_method", "inductive")
    tab.page.press("#id_topic", "Enter")
    tab.page.locator("#transcript .from-tutor").wait_for()
    assert "German" in script.requests[0].system
    assert_accessible(tab.page)
    tab.go("/settings").page.select_option("#language", "de")
    tab.page.click("#preferences button")
    tab.sees("Alles vergessen")
    assert_accessible(tab.page)
    assert tab.page.locator("a[href='/private/import']").is_visible()


def test_without_scripts_there_is_no_form_to_submit(publish):
    page = publish(java_script_enabled=False).go().page
    assert page.locator("form, input, textarea").count() == 0
    assert "needs JavaScript" in page.locator("main").text_content()
