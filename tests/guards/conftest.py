import socket
from urllib.parse import urlsplit

import httpx
import pytest

from tests.guards.visitor import Visitor
from tests.guards.world import build_world
from tests.support.vendors import PROVIDERS


@pytest.fixture
def sealed(server, vendors, monkeypatch):
    """Every provider is the fake one. A connection to anything else is refused, and fails the test.

    PostgreSQL's driver has sockets of its own, which this does not see.
    """
    for name in PROVIDERS:
        vendors.connect(name)
    monkeypatch.setattr("apps.providers.speech.routes.local_route", lambda: None)
    allowed = {("127.0.0.1", urlsplit(url).port) for url in (server, vendors.url)}
    connect, look_up, refused = socket.socket.connect, socket.getaddrinfo, []

    def check(address):
        if tuple(address[:2]) not in allowed:
            refused.append(address)
            raise ConnectionRefusedError(f"{address} is not a server of this test.")

    monkeypatch.setattr(socket.socket, "connect", lambda s, to: check(to) or connect(s, to))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *to, **how: check(to) or look_up(*to, **how))
    yield
    assert not refused


@pytest.fixture
def visit(server, sealed, stored_files, settings):
    """`visit(user)` is that user at the site; `visit()` is somebody who has not signed in."""
    settings.API_REQUESTS_A_MINUTE = 10**6
    settings.METRICS_TOKEN = "the operator's own"
    with httpx.Client(base_url=server, timeout=60, verify=False, trust_env=False) as http:
        yield lambda user=None: Visitor(http, user)


@pytest.fixture
def make_world(visit, provider, run_jobs):
    return lambda user, word: build_world(visit(user), word, provider, run_jobs)


@pytest.fixture
def world(make_world, user):
    return make_world(user, "xyzzy")


@pytest.fixture
def head(visit, make_user):
    """An owner of the learner's organization, and nothing more."""
    return visit(make_user("head", is_owner=True))
