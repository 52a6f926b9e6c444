"""What release 0.1.0 stored is still there, opened in place or restored on either database."""

import hashlib
import json
import re
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import httpx
import pytest

from tests.fixtures.learning import Learner, verdict
from tests.support.installation import Installation

pytestmark = pytest.mark.processes
RELEASE = Path(__file__).parent / "0.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text(encoding="utf-8"))
EVENT = EXPECTED["api"]["/api/events/1"]
HOUSEHOLDS = EXPECTED["api"]["/api/events/1/guests"]["results"]
MAY_GAIN_ENTRIES = {"places", "itinerary", "sections", "items"}
LEVELS = ["new", "practised", "shown", "retained"]
STORED_KEY = "sk-of-the-class"


@pytest.fixture(scope="module", params=["folder", "backup on SQLite", "backup on PostgreSQL"])
def upgraded(request, tmp_path_factory, _vendors):
    """This code, serving the release's data. `responses` were read before any test wrote."""
    environment = _vendors.environment("openai", key="")
    if "PostgreSQL" in request.param:
        postgres = request.getfixturevalue("_postgres")
        postgres.start()
        environment["DATABASE_URL"] = postgres.new_database()
    with Installation(tmp_path_factory.mktemp("upgraded"), **environment) as site:
        if request.param == "folder":
            with ZipFile(RELEASE / "data.zip") as archive:
                archive.extractall(site.data)
        else:
            site.run("restore", RELEASE / "backup.zip")
            site.run("migrate", "--check")  # restoring migrates, without waiting for a server
        # A key is sent only to the address it was saved for, and the fake vendor's port varies.
        site.sql(f"UPDATE providers_connection SET address = '{_vendors.url_for('openai')}'")
        server = site.serve()
        learner = Learner(server.url, EXPECTED["token"])
        with learner.http as http:
            urls = [*EXPECTED["api"], *EXPECTED["mastery"], *EXPECTED["evidence"]]
            responses = {url: http.get(url) for url in urls}
            yield SimpleNamespace(site=site, url=server.url, learner=learner, responses=responses)


@pytest.fixture
def guest(upgraded):
    with httpx.Client(base_url=upgraded.url, timeout=90, verify=False, trust_env=False) as http:
        yield http


@pytest.fixture
def signed_in(guest):
    """With the password that the release hashed."""
    csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', guest.get("/login").text)[1]
    form = {"username": "ana", "password": "seven steps up", "csrfmiddlewaretoken": csrf}
    assert guest.post("/login", data=form).status_code == 302
    return guest


def read(upgraded, url):
    response = upgraded.responses[url]
    assert response.status_code == 200, (url, response.text)
    return json.loads(response.text.replace(upgraded.url, ""))


def differences(old, new, where):
    """What `new` has lost or changed. It may have more fields than `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in new:
                yield f"{where}.{name} is gone"
            elif name in MAY_GAIN_ENTRIES and isinstance(value, list):
                for entry in value:
                    if all(any(differences(entry, other, where)) for other in new[name]):
                        yield f"{where}.{name} has lost {entry}"
            else:
                yield from differences(value, new[name], f"{where}.{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where}[{index}]")
    elif where.endswith(".subtopic"):  # two spellings of a title have become one row
        yield from differences(old.casefold(), new.casefold(), f"{where} title")
    elif old != new:
        yield f"{where} was {old!r} and is {new!r}"


def words_in(evidence):
    """The learner's messages and answers, whichever level they now count towards."""
    rows = [row for group in evidence.values() if isinstance(group, list) for row in group]
    return {row.get("message") or row.get("answer") for row in rows}


def digest(content):
    return hashlib.sha256(content).hexdigest()


def released_files():
    with ZipFile(RELEASE / "data.zip") as archive:
        return {n: archive.read(n) for n in archive.namelist() if n.startswith("files/")}


def test_the_api_returns_what_the_release_returned(upgraded):
    found = [
        difference
        for url, old in EXPECTED["api"].items()
        for difference in differences(old, read(upgraded, url), url)
    ]
    assert not found, "\n".join(found)


def test_mastery_may_drop_but_is_neither_lost_nor_raised(upgraded):
    for url, old in EXPECTED["mastery"].items():
        levels = {row["subtopic"]: row["level"] for row in read(upgraded, url)["subtopics"]}
        for row in old["subtopics"]:
            assert levels[row["subtopic"]] in LEVELS[1 : LEVELS.index(row["level"]) + 1], row


def test_every_answer_is_in_the_record(upgraded):
    """Lessons that had no subtopic now have one, titled like their topic."""
    for home in EXPECTED["mastery"]:
        old = [shown for url, shown in EXPECTED["evidence"].items() if url.startswith(home)]
        new = [
            upgraded.learner.http.get(
                f"{home}/evidence", params={"subtopic": row["subtopic"]}
            ).json()
            for row in read(upgraded, home)["subtopics"]
        ]
        before, after = (sum(e["counts"]["attempts"] for e in rows) for rows in (old, new))
        assert before == after, home
        assert all(words_in(each) & set().union(*map(words_in, new)) for each in old), home
        assert sum(e["counts"]["shown"] for e in new) >= 2, home


def test_every_file_is_kept_byte_for_byte(upgraded):
    stored = (upgraded.site.data / "files").rglob("*")
    kept = {digest(path.read_bytes()) for path in stored if path.is_file()}
    released = released_files()
    assert len(released) == 4
    assert [name for name, content in released.items() if digest(content) not in kept] == []


def test_each_material_downloads_as_it_was_uploaded(signed_in):
    by_suffix = {Path(name).suffix: content for name, content in released_files().items()}
    for number, suffix in enumerate([".pdf", ".pdf", ".txt"], 1):
        assert signed_in.get(f"/materials/{number}/download").content == by_suffix[suffix]


def test_materials_are_still_found_by_search(upgraded):
    for project, word in [(1, "numerators"), (2, "numerators"), (2, "clorofila")]:
        found = upgraded.learner.http.get(f"/api/projects/{project}/passages", params={"q": word})
        assert word in found.text


def test_the_learners_pages_show_the_data(signed_in):
    for url, text in {
        "/": "Fotosíntesis",
        "/sessions/1": "I would cut both pizzas into equal slices 🍕",
        "/sessions/2": "Libera nitrógeno",
        "/projects/1/cards": "1/2 + 1/3",
        "/projects/1/mastery": "Dividing fractions",
        "/projects/1/materials": "Fractions handout",
        "/tests/1": "Subtract the tops",
        "/chats/1": "You practised verbs.",
        "/events/1/guests": "Familia Núñez",
    }.items():
        page = signed_in.get(url, follow_redirects=True)
        assert (url, page.status_code, text in page.text) == (url, 200, True)


def test_a_lesson_goes_on_with_the_stored_key_and_the_edited_cell(upgraded, vendors):
    script = vendors.scripts["openai"].replies("Go on.").answers(verdict(False), times=None)
    learner = upgraded.learner
    learner.session_id = 1

    reply = learner.send("I multiply the tops and the bottoms")["assistant_message"]

    assert reply["content"] == "Go on."
    assert {request.key for request in script.requests} == {STORED_KEY}
    [asked] = [request for request in script.requests if not request.schema]
    assert "Always mention ñandúes." in asked.text
    assert "Think of a half of a third." in asked.text
    assert learner.quota()["daily_limit"] == 77


def test_grading_uses_the_edited_prompt(upgraded, vendors):
    judgement = {"feedback": "The same idea.", "verdict": "correct"}
    script = vendors.scripts["openai"].answers(judgement, about="verdict", times=None)
    item = {"question": "Why do leaves look green?", "expected": "They reflect green light"}

    graded = upgraded.learner.http.post("/api/grade", json={**item, "answer": "It bounces off"})

    assert graded.json()["verdict"] == "correct"
    assert "Be as strict as Doña Rosa." in script.requests[0].text


def test_the_links_that_guests_hold_still_open_the_invitation(guest):
    shown = [EVENT["name"], "Con mucho cariño", "Rosa y Tomás", "Hotel Alameda"]
    shown += [place[field] for place in EVENT["places"] for field in ("name", "address")]
    shown += [moment["title"] for moment in EVENT["itinerary"]]
    pages = {EVENT["link"]: [], **{each["link"]: [each["name"]] for each in HOUSEHOLDS}}
    for link, own in pages.items():
        page = guest.get(link)
        assert page.status_code == 200
        assert [text for text in shown + own if text not in page.text] == []
    assert digest(guest.get(f"{EVENT['link']}/photos/1").content) == EXPECTED["photo_sha256"]
