"""What private mode 0.1.0 kept in a browser, and what it exported, can still be used."""

import json
from pathlib import Path

import pytest

from tests.fixtures.learning import verdict
from tests.support.private_mode import Tab

RELEASE = Path(__file__).parent / "0.1.0"
EXPORT = (RELEASE / "private-export.json").read_bytes()
[PROJECT] = json.loads(EXPORT)["projects"]
[SESSION] = PROJECT["sessions"]
TEXTS = [message["content"] for message in SESSION["messages"]]

# With the browser's own API, so that today's scripts meet the database at its old version.
LOAD_INDEXEDDB = """({ name, version, stores }) => new Promise((resolve, reject) => {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, indexes, rows, ...options } of stores) {
      const store = opening.result.createObjectStore(name, options);
      for (const { name, keyPath, ...kind } of indexes) store.createIndex(name, keyPath, kind);
      for (const row of rows) store.add(row);
    }
  };
  opening.onsuccess = () => resolve(opening.result.close());
  opening.onerror = () => reject(opening.error);
})"""


@pytest.fixture
def tab(open_browser, server, vendors):
    return Tab(open_browser(), f"{server}/private/", vendors)


def assert_holds_the_lesson(tab):
    with tab.go("/settings").page.expect_download() as download:
        tab.press("Export everything")
    [project] = json.loads(Path(download.value.path()).read_bytes())["projects"]
    [session] = project["sessions"]
    for name in ("uid", "topic", "created_at"):
        assert project[name] == PROJECT[name]
    for name in ("uid", "method", "cycle_step", "mistakes"):
        assert session[name] == SESSION[name]
    for old, new in zip(SESSION["messages"], session["messages"], strict=True):
        assert (new["role"], new["content"]) == (old["role"], old["content"])
        assert (old["evaluation"] or {}).items() <= (new["evaluation"] or {}).items()
    tab.go("/sessions/1")
    for text in TEXTS:
        tab.sees(text, "#transcript")


def test_the_export_imports_into_an_account(api):
    with (RELEASE / "private-export.json").open("rb") as file:
        counts = api.post("/api/private/import", {"file": file}, format="multipart").json()
    assert (counts["projects"], counts["sessions"], counts["messages"]) == (1, 1, 5)
    [session] = api.get("/api/sessions").json()["results"]
    messages = api.get(f"/api/sessions/{session['id']}/messages").json()["results"]
    assert [message["content"] for message in messages] == TEXTS


def test_the_export_imports_into_a_browser(tab):
    assert "Sessions imported: 1." in tab.go("/settings").import_file(EXPORT)
    assert_holds_the_lesson(tab)


def test_a_browser_keeps_its_lesson_and_goes_on_with_the_remembered_key(tab, vendors):
    stored = (RELEASE / "private-indexeddb.json").read_text(encoding="utf-8")
    tab.page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=""))
    tab.page.goto("/blank")
    tab.page.evaluate(LOAD_INDEXEDDB, json.loads(stored.replace("{vendors}", vendors.url)))

    assert_holds_the_lesson(tab)

    script = vendors.scripts["openai"].replies("An eighth it is.").answers(verdict(), times=None)
    tab.say("Half of that is an eighth")
    tab.sees("An eighth it is.", "#transcript")
    assert {request.key for request in script.requests} == {"sk-private-4711"}
