"""What private mode keeps in the browser: keys, old databases, exports and imports."""

import io
import json
from pathlib import Path

from django.core.files.base import ContentFile
from PIL import Image
from playwright.sync_api import expect

from apps.prompts.library import prompt
from apps.sessions.models import Session
from tests.fixtures.learning import transition, verdict
from tests.support.private_mode import DAMAGED, KEY, as_file, export_of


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
    before = tab.said()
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
    assert tab.said() == before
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
    assert tab.said()[1:] == ["One", "Two", "Three", "One", "Other"]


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
