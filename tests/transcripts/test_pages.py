import re

from playwright.sync_api import expect

from apps.transcripts.models import Conversation
from tests.fixtures.browser import assert_accessible, wait_for_jobs
from tests.support.exports import as_json, chatgpt_chat, findings, zipped


def test_from_an_export_to_a_session(open_browser, user, worker, provider, stored_files):
    provider.answers(findings(), about="topic")
    chats = [chatgpt_chat(f"Recipe {number}", ["Soup?", "Yes."]) for number in range(40)]
    chats.append(chatgpt_chat("Verbs", ["Yo soy en casa <b>ahora</b>", "Se dice **estoy**."]))
    export = zipped({"conversations.json": as_json(*chats, None)})
    page = open_browser(user, width=390)

    page.goto("/chats")
    page.get_by_role("link", name="Import chats").click()
    file = {"name": "export.zip", "mimeType": "application/zip", "buffer": export}
    page.get_by_label("Your export").set_input_files(file)
    page.get_by_role("button", name="Read the file").click()
    page.get_by_label("Recipe 39").check()
    expect(page.locator("#picked")).to_have_text("1 chat ticked")

    with page.expect_response("**/pick"):
        page.get_by_label("Recipe 38").press("Enter")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(1)

    page.get_by_role("searchbox").fill("casa")
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("checkbox")).to_have_count(1)
    page.get_by_text("Preview").click()
    expect(page.get_by_text("Yo soy en casa <b>ahora</b>")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Verbs").check()
    page.get_by_role("button", name="Keep these, delete the rest").click()
    expect(page.locator(".stats")).to_have_text(re.compile(r"Imported2.*deleted39.*: 1", re.S))
    assert Conversation.with_candidates.count() == 2

    page.get_by_role("link", name="Go to your chats").click()
    page.get_by_role("link", name="Verbs").click()
    page.get_by_role("link", name="Analyse this chat").click()
    expect(page.get_by_text("Estimated cost")).to_be_visible()
    assert provider.requests == []
    page.get_by_role("button", name="Start the analysis").click()
    expect(page.get_by_text("Uses ser for location")).to_be_visible()
    wait_for_jobs(page)
    assert_accessible(page)
    page.get_by_role("button", name="Start a session from this").click()
    expect(page.get_by_text("Let us take the next step together.").first).to_be_visible()
