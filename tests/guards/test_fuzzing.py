"""No input makes the server or a job crash.

For a longer search: `FUZZ_EXAMPLES=100 FUZZ_SEED=7 pytest tests/guards/test_fuzzing.py --timeout=0`
"""

import logging
import os
import re
from functools import partial
from html.parser import HTMLParser
from itertools import product

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode

from tests.guards.routes import Access, classified, routes, shape_of
from tests.guards.snapshot import snapshot

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 4))
SEED = int(os.environ.get("FUZZ_SEED", 1))
IS_LONG = "FUZZ_EXAMPLES" in os.environ
ODD = ["a\x00", "9" * 30]
ODD_JSON = ["a\x00", 10**30, None, [10**30], ["a\x00"], {"a\x00": {}}]
DATES = ["0001-01-01", "9999-12-31", "0001-01-01T00:00", "9999-12-31T23:59"]


@pytest.fixture
def attempt(world, run_jobs, caplog):
    """Sends a request, runs its jobs and undoes it all. `.crashes` has what went wrong.

    Name it last among a test's fixtures: whatever is made after it is undone too.
    """
    caplog.set_level(logging.ERROR, "apps")

    def attempt(label, send):
        caplog.clear()
        response = send()
        run_jobs()
        saved.undo()
        # Django logs some of its 400s as errors too.
        logged = [each for each in caplog.records if not each.name.startswith("django.security")]
        if response.status_code >= 500 or logged:
            attempt.crashes.setdefault(label[:2], f"{label!r:.600} {caplog.text[-4000:]}")
        return response

    attempt.crashes = {}
    with snapshot() as saved:
        yield attempt


@pytest.fixture
def sender(world, head):
    """Never staff, so nothing here can set a provider's address or download a model."""
    return lambda route: head if "organization" in route.template else world.owner


def test_no_generated_api_request_crashes(world, server, sender, attempt):
    described = world.owner.send("GET", "/api/schema", {"Accept": "application/json"}).json()
    operations = [
        each.ok() for each in schemathesis.openapi.from_dict(described).get_all_operations()
    ]
    accepted = {}

    def fuzz(operation, mode):
        route = classified()[shape_of(operation.path)]
        names = [parameter.name for parameter in operation.path_parameters]
        names.sort(key=lambda name: operation.path.index(f"{{{name}}}"))
        real = {name: world.ids[thing] for name, thing in zip(names, route.names, strict=True)}

        @seed(SEED)
        @settings(
            max_examples=EXAMPLES,
            derandomize=False,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases(operation, mode, real))
        def send(case):
            if isinstance(case.body, dict):
                case.body |= real_ids(case.body, world.ids)
            case.query = (case.query or {}) | real_ids(case.query or {}, world.ids)
            label = (case.method, case.path, case.query, case.body)
            headers = sender(route).headers
            if attempt(label, lambda: case.call(server, headers=headers)).status_code < 300:
                accepted.setdefault(operation.label, case)

        send()

    for operation in operations:
        fuzz(operation, GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, GenerationMode.NEGATIVE)
    for case in accepted.values() if IS_LONG else []:
        visitor = sender(classified()[shape_of(case.path)])
        for body in one_field_odd(case, described):
            send = partial(visitor.send, case.method, case.formatted_path, json=body)
            attempt((case.method, case.path, body), send)
    assert not attempt.crashes, "\n\n".join(attempt.crashes.values())
    assert len(accepted) > len(operations) * 0.6


def one_field_odd(case, described):
    """An accepted body with one value at an edge, which random ones seldom reach."""
    content = case.operation.definition.raw.get("requestBody", {}).get("content", {})
    if name := content.get("application/json", {}).get("schema", {}).get("$ref"):
        body = case.body if isinstance(case.body, dict) else {}
        body = {key: value for key, value in body.items() if key != "file"}
        for key, field in described["components"]["schemas"][name.split("/")[-1]][
            "properties"
        ].items():
            dates = DATES * ("date" in field.get("format", ""))
            yield from (body | {key: value} for value in [*ODD_JSON, *dates])


def cases(operation, mode, path_parameters):
    return operation.as_strategy(mode, path_parameters=path_parameters, headers={})


def real_ids(fields, ids):
    """A generated id would only ever be 404. The odd ones stay, to be just that."""
    return {
        name: ids[name.removesuffix("_id")]
        for name, value in fields.items()
        if name.endswith("_id") and isinstance(value, int) and value % 2 == 0
    }


class Forms(HTMLParser):
    """The forms of a page, as (method, action, fields), filled in so that most are valid."""

    FILLERS = {"number": "1", "date": "2150-01-01", "datetime-local": "2150-01-01T10:00"}

    def __init__(self, url, html):
        super().__init__()
        self.url, self.found, self._fields, self._select = url, [], {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "form":
            self._fields = {}
            method = "POST" if "hx-post" in given else given.get("method", "get").upper()
            action = given.get("hx-post") or given.get("action") or self.url
            self.found.append((method, action.split("#")[0] or self.url, self._fields))
        elif tag in ("select", "datalist"):
            self._select = name
        elif tag == "option" and self._select:
            if "selected" in given or not self._fields.get(self._select):
                self._fields[self._select] = given.get("value") or ""
        elif tag in ("input", "textarea") and name and name != "csrfmiddlewaretoken":
            filler = self.FILLERS.get(given.get("type"), "Words") if "required" in given else ""
            self._fields.setdefault(name, given.get("value") or filler)


def odd_versions(fields):
    """With each odd value in every field at once; in a longer search, also in each alone."""
    if list(fields) != LOOSE:
        yield {}
    dated = [name for name in fields if re.search("date|starts|deadline", name)]
    yield from (fields | {name: value} for name in dated for value in DATES)
    for value in ODD + ["²", "-1", "x" * 300] * IS_LONG:
        yield dict.fromkeys(fields, value)
        if IS_LONG and list(fields) != LOOSE:
            yield from (fields | {name: value} for name in fields)


# What pages read from links and buttons, and not from a form's fields.
LOOSE = [
    "page",
    "q",
    "status",
    "next",
    "subtopic",
    "passage",
    "show",
    "version",
    "with",
    "base",
    "open",
    "scope",
    "more",
    "seen",
    "lang",
    "cursor",
    "limit",
    "meter",
    "project_id",
    "project",
    "preview",
    "action",
    "chat",
    "shown",
    "change",
    "verdict",
    "list",
    "recent",
]


def test_no_odd_form_or_query_crashes(world, sender, attempt):
    requests = {}
    for route in routes(*set(Access) - {Access.STAFF, Access.METRICS}):
        visitor, url = sender(route), route.url(world.ids)
        if "GET" not in route.methods or url in ("/api/schema", "/logout"):
            continue
        page = attempt(("GET", url), partial(visitor.send, "GET", url))
        if page.status_code == 405:
            requests.setdefault(("POST", url, ()), (visitor, dict.fromkeys(LOOSE, "1")))
        elif page.headers.get("Content-Type", "").startswith(("text/html", "application/json")):
            requests["GET", url, ()] = visitor, dict.fromkeys(LOOSE, "1")
            for method, action, fields in [] if route.is_api else Forms(url, page.text).found:
                if fields:
                    requests[method, action, tuple(fields)] = visitor, fields
    assert len(requests) > 150
    for (method, url, _names), (visitor, fields) in requests.items():
        for odd in odd_versions(fields):
            attempt((method, url, odd), partial(visitor.submit, method, url, odd))
    assert not attempt.crashes, "\n\n".join(attempt.crashes.values())


def test_no_odd_id_in_a_path_crashes(world, sender, attempt):
    for route in routes(*set(Access) - {Access.STAFF}):
        for name in route.names:
            url = route.url(world.ids | {name: "9" * 30})
            method = route.methods[0] if route.is_api else "POST"
            attempt((method, url), partial(sender(route).send, method, url))
    assert not attempt.crashes, "\n\n".join(attempt.crashes.values())


@pytest.fixture
def root(visit, superuser):
    return visit(superuser)


def test_no_odd_filter_in_the_admin_crashes(root, attempt):
    """Only GET, since a superuser's forms can point the site at other servers."""
    assert root.send("GET", "/admin/").status_code == 200
    for route in routes(Access.STAFF):
        url = route.url({"number": "9" * 30})
        page = attempt(("GET", url), partial(root.send, "GET", url))
        names = {
            *re.findall(r"(?:\?|&amp;)(\w+)=", page.text),
            *("q", "o", "p") * ("?o=" in page.text),
        }
        for name, value in product(sorted(names), ODD + DATES[:2] * IS_LONG):
            attempt(("GET", url, name, value), partial(root.submit, "GET", url, {name: value}))
    assert not attempt.crashes, "\n\n".join(attempt.crashes.values())
