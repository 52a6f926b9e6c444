"""Every route, with every method, as everybody who should be refused."""

import io
import zipfile

import pytest
from django.apps import apps
from django.conf import settings
from django.db.models import FileField

from apps.accounts.models import Owned, User
from apps.classes.models import SchoolClass
from apps.classes.people import members
from apps.invitations.models import Photo
from tests.guards.areas.classes import PUPILS_THINGS
from tests.guards.inputs import marked, picture
from tests.guards.routes import TABLE, Access, classified, routes, served
from tests.guards.snapshot import snapshot

SIGN_IN = "sent to sign in"
NOT_OWNERS = {Access.ORGANIZATION: 403, Access.ORGANIZATIONS_OBJECT: 404}
USERS = {Access.OWNED: 404, Access.ASSIGNMENT: 404, Access.CONTACT: 403, Access.METRICS: 401}
OUTSIDERS = USERS | {Access.CLASS: 404}
NOT_STAFF = {Access.STAFF: SIGN_IN, Access.SUPERUSER: 403}
# Who they are, and how each kind of route must refuse them.
INTRUDERS = {
    "another organization's owner": (
        {"org": "Another school", "is_owner": True},
        OUTSIDERS | NOT_STAFF | {Access.ORGANIZATIONS_OBJECT: 404},
    ),
    "a classmate": ({}, OUTSIDERS | NOT_STAFF | NOT_OWNERS),
    "staff": ({"is_staff": True}, NOT_OWNERS | {Access.SUPERUSER: 403}),
    "the organization's owner, who is also staff and superuser": (
        {"is_owner": True, "is_staff": True, "is_superuser": True},
        USERS,
    ),
}
# Enough to be taken seriously, were the request let through.
FIELDS = {"address": "", "name": "Mine", "content": "Hello", "change": "deactivate"}


def outcome(response):
    to = response.headers.get("Location", "")
    return SIGN_IN if to.startswith(("/login?", "/admin/login/")) else response.status_code


def text_of(response):
    content = response.content
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    return f"{response.headers}{content.decode(errors='replace')}".lower()


@pytest.fixture
def refusals(world, provider):
    """What is wrong with the way in which requests are refused: (method, url, fields, answer)."""

    def faults(visitor, requests):
        found = []
        provider.requests.clear()
        with snapshot() as saved:
            for method, url, fields, expected in requests:
                response = visitor.submit(method, url, fields)
                problems = [f"changed {table}" for table in saved.undo()]
                if outcome(response) not in expected:
                    problems.append(f"answered {outcome(response)}")
                if world.word in text_of(response):
                    problems.append("showed the owner's text")
                found += [f"{method} {url} {problem}" for problem in problems]
        return found + ["A model was called."] * bool(provider.requests)

    return faults


def every_method(route, ids, *expected):
    return [(method, route.url(ids), FIELDS, expected) for method in route.methods]


def test_every_route_is_classified_once():
    assert served().keys() - classified().keys() == set(), "Add these to routes.py."
    assert classified().keys() - served().keys() == set(), "Remove these from routes.py."
    listed = [template for templates in TABLE.values() for template in templates]
    assert len(listed) == len(set(listed))


def test_the_world_has_one_of_everything_that_is_owned(world):
    # These two only note that a request or a file was seen before, and no route shows them.
    unseen = {"FirstAnswer", "ChatBriefing"}
    owned = [model for model in apps.get_models() if issubclass(model, Owned)]
    assert {model.__name__ for model in owned if not model._base_manager.exists()} <= unseen


def test_a_stranger_is_asked_to_sign_in(world, visit, refusals):
    requests = []
    for route in routes(*set(Access) - {Access.PUBLIC, Access.LINK}):
        in_json = route.is_api or route.access == Access.METRICS
        requests += every_method(route, world.ids, 401 if in_json else SIGN_IN)
    assert refusals(visit(), requests) == []


def test_a_guessed_link_opens_nothing(world, visit, refusals):
    guessed = {name: value[::-1] for name, value in world.ids.items() if name.endswith("_code")}
    requests = []
    for route in routes(Access.LINK):
        # Django's page for a bad password link is a 200 that says so, and has no form.
        expected = (200, 405) if "reset_code" in route.names else (404, 405)
        requests += every_method(route, world.ids | guessed, *expected)
    assert refusals(visit(), requests) == []


@pytest.mark.parametrize("who", INTRUDERS)
def test_a_user_is_refused_what_is_not_theirs(who, world, visit, make_user, refusals):
    fields, refused = INTRUDERS[who]
    intruder, requests = visit(make_user("eve", **fields)), []
    for route in routes(*refused):
        # A page may refuse a method before it looks for the object.
        expected = [refused[route.access]] + [405] * (not route.is_api)
        requests += every_method(route, world.ids, *expected)
    if "org" not in fields:
        requests = [each for each in requests if is_distinct(each)]
    assert refusals(intruder, requests) == []

    allowed = routes(*set(Access) - {Access.LINK, *refused} - {Access.OWNED})
    urls = [route.url(world.ids) for route in allowed if "GET" in route.methods]
    urls += [f"/admin/jobs/job/{world.ids['job']}/change/"]
    urls += [f"/admin/generations/generation/{world.ids['generation']}/change/"]
    assert [url for url in urls if world.word in text_of(intruder.send("GET", url))] == []


def test_those_who_are_allowed_find_each_route(world, visit, head, superuser):
    """Without this, a wrong id in the world would pass for a refusal."""
    stranger, operator = visit(), visit()
    operator.headers["Authorization"] = f"Bearer {settings.METRICS_TOKEN}"
    allowed = {
        Access.PUBLIC: stranger,
        Access.LINK: stranger,
        Access.SIGNED_IN: world.owner,
        Access.OWNED: world.owner,
        Access.CLASS: world.owner,
        Access.ASSIGNMENT: world.owner,
        Access.CONTACT: world.owner,
        Access.ORGANIZATION: head,
        Access.ORGANIZATIONS_OBJECT: head,
        Access.METRICS: operator,
    }
    lost, asked = [], {"subtopic": marked(world.word), "q": world.word}
    with snapshot() as saved:
        for route in routes(*allowed):
            if route.template == "/admin/login/":  # it leads to the site's one sign-in page
                continue
            for method in route.methods:
                response = allowed[route.access].submit(method, route.url(world.ids), asked)
                saved.undo()
                if response.status_code != 405:
                    break
            fine = (200, 204, 302) if method == "GET" else (200, 201, 202, 204, 302, 400, 409, 415)
            if outcome(response) not in fine:
                lost.append((method, route.template, outcome(response)))
    assert lost == []
    assert visit(superuser).send("GET", "/admin/").status_code == 200


def test_my_own_object_is_no_way_to_yours(world, make_world, stranger, refusals):
    mine = make_world(stranger, "plugh")
    me, you = mine.ids, world.ids
    requests = []
    for route in routes(Access.OWNED, Access.CLASS, Access.LINK):
        if len(differing := [name for name in route.names if me[name] != you[name]]) > 1:
            for name in {*differing} - {"household_code", "reset_user", "reset_code"}:
                requests += every_method(route, me | {name: you[name]}, 404, 405)
    assert len(requests) > 100
    requests += [
        ("GET", f"/cards/from/{kind}/{you[kind]}", {}, [404]) for kind in ("session", "material")
    ]
    assert refusals(mine.owner, requests) == []
    assert refusals(mine.owner, ids_in_bodies_and_queries(me, you)) == []
    design = {"data": {"event_id": you["event"]}, "files": {"file": ("a.png", picture())}}
    url = "/api/ai-generation/generate-from-design"
    assert mine.owner.send("POST", url, **design).status_code == 404


def ids_in_bodies_and_queries(me, you):
    project, event = f"/api/projects/{me['project']}", {"event_id": you["event"]}
    my_chat, your_project = me["conversation"], {"project_id": you["project"]}
    your_chat = {"conversation_id": you["conversation"]}
    your_answer = {"answers": [{"id": you["answer"], "answer": "Mine"}]}
    not_found = [
        ("POST", "/api/sessions", your_project),
        ("POST", f"/api/classes/{me['class']}/assignments", your_project),
        ("POST", "/api/sessions", {"project_id": me["project"], **your_chat}),
        ("GET", "/api/reviews/queue", your_project),
        ("POST", f"{project}/cards/generate", {"session_id": you["session"]}),
        ("POST", f"{project}/cards/generate", {"material_id": you["material"]}),
        ("POST", f"{project}/cards/generate", your_chat),
        ("POST", f"{project}/cards/vocabulary", your_chat),
        ("POST", f"/api/conversations/{my_chat}/start", your_project),
        ("POST", f"/chats/{my_chat}/start", {"project": you["project"]}),
        ("POST", "/review", {"card": you["card"], "answer": "Mine"}),
        ("POST", "/review", {"review": you["review"], "rating": 1}),
        ("POST", "/review", {"review": you["review"], "do": "appeal"}),
        ("POST", "/review", {"review": you["review"], "do": "undo"}),
        ("POST", "/api/ai-generation/generate", {**event, "prompt": "Mine"}),
        ("POST", "/api/ai-generation/modify", {**event, "instruction": "Mine"}),
    ]
    # These only narrow a list of my own, or are a choice in a form.
    without_effect = [
        ("GET", "/api/sessions", your_project),
        ("GET", f"/materials/{me['material']}/pages/1", {"passage": you["passage"]}),
        ("POST", "/review", {"card": you["card"], "do": "pause"}),
        ("POST", f"{project}/cards/decide", {"ids": [you["card"]], "status": "rejected"}),
        ("POST", f"/api/imports/{me['import']}/keep", {"ids": [you["candidate"]]}),
        ("POST", f"/chats/imports/{me['import']}/pick", {"chat": you["candidate"]}),
        ("POST", f"/cards/from/conversation/{my_chat}", {"project": you["project"]}),
        ("PATCH", f"/api/tests/{me['open_test']}", your_answer),
        ("POST", f"/api/tests/{me['open_test']}/submit", your_answer),
    ]
    return [(*each, [404]) for each in not_found] + [
        (*each, [200, 302, 400, 404]) for each in without_effect
    ]


IN_CLASS = {"class", "assignment", "pupil", "misconception", "attempt", "pupils_session"}


@pytest.mark.parametrize("who", ["pupil", "classmate", "another class's teacher"])
def test_nobody_else_in_the_school_has_a_teachers_view(who, world, visit, make_user, refusals):
    school_class = SchoolClass.objects.get(pk=world.ids["class"])
    if who == "pupil":
        user = User.objects.get(pk=world.ids["pupil"])
    elif who == "classmate":
        members.enrol(school_class, [user := make_user("eve")])
    else:
        other = school_class.organization.classes.create(name="4A")
        other.memberships.create(user=(user := make_user("eve")), role="teacher")
        members.enrol(other, [User.objects.get(pk=world.ids["pupil"])])
    requests = []
    for route in routes(Access.OWNED, Access.CLASS):
        if IN_CLASS & {*route.names} or {"project", "session"} & {*route.names}:
            requests += every_method(route, world.ids, 404, 405)
    for route in routes(Access.ASSIGNMENT):
        requests += [each for each in every_method(route, world.ids, 404) if each[0] != "GET"]
    if who != "pupil":
        requests += pupils_own_routes(world.ids)
    assert refusals(visit(user), [each for each in requests if is_distinct(each)]) == []


def test_a_teacher_reads_assigned_lessons_and_uses_no_other_route_of_the_pupil(world, refusals):
    lesson = f"/api/sessions/{world.ids['pupils_session']}/"
    requests = [each for each in pupils_own_routes(world.ids) if is_distinct(each)]
    readable = [
        each for each in requests if each[1].startswith((lesson + "messages", lesson + "pic"))
    ]
    assert [world.owner.send(*each[:2]).status_code for each in readable] == [200, 200]
    personal = f"/api/sessions/{world.ids['personal_session']}/messages"
    transcript = "/assignments/{assignment}/pupils/{pupil}/sessions/{personal_session}"
    requests += [("GET", url, {}, [404]) for url in (personal, transcript.format_map(world.ids))]
    assert refusals(world.owner, [each for each in requests if each not in readable]) == []


def pupils_own_routes(ids):
    """Every route of the pupil's assigned project and of what is in it, to be refused."""
    own = {name: ids[f"pupils_{name}"] for name in PUPILS_THINGS} | {"number": 1}
    found = [route for route in routes(Access.OWNED) if {*route.names} <= own.keys()]
    assert len(found) > 60
    return [request for route in found for request in every_method(route, own, 404, 405)]


def is_distinct(request):
    """A page treats the other methods as GET or POST."""
    return request[0] in ("GET", "POST") or "/api/" in request[1]


def test_stored_files_have_no_address_of_their_own(world):
    names = [
        name
        for model in apps.get_models()
        for field in model._meta.fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    ]
    assert len(names) >= 3
    for url in (f"/{folder}{name}" for name in names for folder in ("", "files/", "media/")):
        assert world.owner.send("GET", url).status_code == 404


def test_guests_see_a_photo_only_while_the_invitation_shows_it(world, visit):
    def status():
        return visit().send("GET", "/i/{household_code}/photos/{photo}".format_map(world.ids))

    assert status().headers["Content-Type"] == "image/jpeg"
    Photo.objects.update(use=Photo.Use.DESIGN)
    assert status().status_code == 404
    Photo.objects.update(use=Photo.Use.COVER)
    assert status().status_code == 200
    world.owner.submit("POST", f"/events/{world.ids['event']}/publish", {"withdraw": "1"})
    assert status().status_code == 404
