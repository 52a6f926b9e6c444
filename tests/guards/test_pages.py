"""What must hold for every page."""

import re
from urllib.parse import quote

from apps.accounts.models import User
from apps.invitations.models import Event
from tests.guards.inputs import marked
from tests.guards.routes import Access, routes

MORE_VIEWS = [
    "/projects/{project}/materials?q={word}",
    "/projects/{project}/cards?q={text}",
    "/chats?q={text}",
    "/tests/{open_test}",
    "/cards/from/session/{session}",
    "/cards/from/material/{material}",
    "/events/{event}/guests?q={text}",
]


def test_every_page_renders_in_each_language_and_what_people_wrote_stays_text(world, head):
    for language in ("en", "es", "de"):
        check_pages(language, world, head)


def test_every_page_of_a_newcomer_renders_while_it_is_empty(visit, user):
    newcomer = visit(user)

    def open_all(ids):
        views = routes(Access.SIGNED_IN, Access.OWNED)
        urls = [v.url(ids) for v in views if "GET" in v.methods and {*v.names} == ids.keys()]
        statuses = {url: newcomer.send("GET", url).status_code for url in urls}
        assert len(urls) > 5 and not [url for url, status in statuses.items() if status >= 500]

    def make(url, **fields):
        return newcomer.submit("POST", url, fields).json()

    open_all({})
    project = make("/api/projects", topic="Spanish", learning_language="es")["id"]
    open_all({"project": project})
    open_all({"session": make("/api/sessions", project_id=project)["session"]["id"]})
    party = {"name": "Party", "type": "other", "starts_at": "2150-05-01T18:00:00Z"}
    open_all({"event": make("/api/events", **party)["id"]})


def check_pages(language, world, head):
    User.objects.update(language=language)
    Event.objects.update(language=language)
    everyone = routes(*set(Access) - {Access.STAFF, Access.SUPERUSER, Access.METRICS})
    views = [route.template + "?subtopic={text}" for route in everyone if not route.is_api]
    values = world.ids | {"word": world.word, "text": quote(marked(world.word))}
    urls = [view.format_map(values) for view in views + MORE_VIEWS if "/admin/" not in view]
    faults, showing_it = [], 0
    for url in urls:
        response = (head if "organization" in url else world.owner).send("GET", url)
        if response.status_code not in (200, 204, 302, 405):
            faults.append(f"{url} answered {response.status_code}")
        if response.status_code == 200 and "html" in response.headers["Content-Type"]:
            showing_it += f"&lt;b&gt;{world.word}" in response.text
            faults += [f"{url} {fault}" for fault in faults_of(url, response, world.word, language)]
    assert faults == []
    assert showing_it > 40


def faults_of(url, response, word, language):
    policy = response.headers.get("Content-Security-Policy", "")
    if "default-src" not in policy or "unsafe" in policy:
        yield "has no strict Content-Security-Policy"
    if f"<b>{word}" in response.text.lower():
        yield "shows text as HTML"
    declared = re.search(r'<html[^>]* lang="(\w+)', response.text)
    # Private mode is one static file, which chooses its language in the browser. The offline page
    # knows nothing of the user, and is asked for with a language.
    if declared and declared[1] != language and not url.startswith(("/private/?", "/offline?")):
        yield f"is in {declared[1]}"
