"""Behind a proxy that ends TLS and says nothing about it."""

import httpx
import pytest

from apps.accounts.tokens import issue_token
from tests.fixtures.people import PASSWORD

PUBLIC = "https://learn.example.org:8443"


@pytest.fixture
def upstream(server, settings):
    settings.PUBLIC_URL = settings.BASE_URL = PUBLIC
    settings.ALLOWED_HOSTS, settings.CSRF_TRUSTED_ORIGINS = ["learn.example.org"], [PUBLIC]
    settings.HTTPS = settings.SECURE_SSL_REDIRECT = True
    with httpx.Client(base_url=server, trust_env=False, timeout=60) as client:
        yield client


def sign_in(upstream, password=PASSWORD, **headers):
    token = upstream.get("/login", headers=headers).cookies["csrftoken"]
    form = {"username": "ana", "password": password, "csrfmiddlewaretoken": token}
    headers = {"Origin": PUBLIC, "Cookie": f"csrftoken={token}", **headers}
    return upstream.post("/login", data=form, headers=headers).status_code


@pytest.mark.parametrize(
    "host", ["learn.example.org:8443", "learn.example.org", "web:8000", "10.0.0.5:8000", "[::1]:80"]
)
def test_sign_in_and_links_work_whatever_it_makes_of_the_host(upstream, user, host):
    assert sign_in(upstream, Host=host) == 302

    issue_token(user)
    headers = {"Host": host, "Authorization": f"Bearer {issue_token(user)[1]}"}
    following = upstream.get("/api/tokens?limit=1", headers=headers).json()["next"]
    assert following.startswith(f"{PUBLIC}/api/tokens?")


def test_another_sites_name_and_origin_are_refused(upstream, user):
    assert upstream.get("/login", headers={"Host": "other.example.net"}).status_code == 400
    assert upstream.get("/readyz", headers={"Host": "other.example.net"}).status_code == 200
    assert sign_in(upstream, Origin="https://other.example.net") == 403


def test_a_lock_out_hits_the_clients_address_and_not_the_proxys(upstream, user):
    guesser, learner = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))
    for _ in range(5):
        sign_in(upstream, "a guess", **guesser)
    assert sign_in(upstream, **guesser) == 429
    assert sign_in(upstream, **learner) == 302
