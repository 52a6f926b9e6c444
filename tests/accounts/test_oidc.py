"""Signing in at an independent OpenID Connect provider."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from django.core.checks import run_checks
from django.test import Client
from playwright.sync_api import expect

from apps.accounts import joining
from apps.accounts.models import Identity, User
from tests.fixtures.browser import assert_accessible
from tests.fixtures.people import PASSWORD
from tests.fixtures.redis import free_port

LUZ = {"name": "Luz Peña", "email": "luz@school.example", "hd": "school.example"}
TENANT = "11111111-2222-3333-4444-555555555555"


@pytest.fixture(scope="module")
def _provider():
    from oidc_provider_mock import run_server_in_thread

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # the mock's own, for plain HTTP
        with run_server_in_thread() as server:
            yield f"http://localhost:{server.server_port}"


@pytest.fixture
def school(_provider, settings, user):
    """`school(subject, claims)` gives a person an account at the provider."""
    settings.OIDC_ISSUER, settings.OIDC_DOMAIN = _provider, "school.example"
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "peldano", "a secret"
    settings.OIDC_ORGANIZATION = "class 3b"
    return lambda subject, claims: httpx.put(
        f"{_provider}/users/{subject}", json=claims, trust_env=False
    ).raise_for_status()


def authorize(url, **form):
    """The address to which the provider sends the browser back."""
    return httpx.post(url, data=form, trust_env=False).headers["Location"]


def sign_in(subject, **query):
    browser = Client()
    return browser.get(authorize(browser.get("/login/school", query).url, sub=subject), follow=True)


def test_the_subject_decides_and_never_the_address(school, user):
    User.objects.update(email="ana@school.example", email_confirmed=True)
    school("1", {**LUZ, "email": "ana@school.example"})
    new = sign_in("1", next="//elsewhere.example").context["user"]
    assert (new.username, new.name, new.organization) == ("ana2", "Luz Peña", user.organization)
    assert not (new.is_privileged or new.email_confirmed or new.has_usable_password())

    school("1", LUZ)
    assert sign_in("1").context["user"] == new
    User.objects.filter(pk=new.pk).update(is_active=False)
    assert "is deactivated" in sign_in("1").text


@pytest.mark.parametrize("domain", [{}, {"hd": "other.example"}, {"tid": TENANT}])
def test_an_address_at_the_domain_is_not_enough(school, domain):
    school("2", {"email": "eve@school.example", "email_verified": True, **domain})
    assert "not from this school" in sign_in("2").text
    assert User.objects.count() == 1


def test_an_answer_counts_only_in_the_browser_that_asked(school):
    school("1", LUZ)
    asking, other = Client(), Client()
    answer = authorize(asking.get("/login/school").url, sub="1")
    other.get("/login/school")
    assert "cancelled or refused" in other.get(answer, follow=True).text
    denied = authorize(asking.get("/login/school").url, action="deny")
    assert "cancelled or refused" in asking.get(denied, follow=True).text
    assert User.objects.count() == 1


def test_a_provider_that_is_down_leaves_the_password_form(school, settings, client):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    page = client.get("/login/school", follow=True).text
    assert "could not be used" in page and 'name="password"' in page


def test_a_member_connects_their_school_account_with_their_password(school, site, user):
    school("1", LUZ)
    assert "not your password" in site.post("/settings/account/school", {"password": "x"}).text
    leaving = site.post("/settings/account/school", {"password": PASSWORD})
    site.get(authorize(leaving.context["url"], sub="1"))
    assert sign_in("1").context["user"] == user
    site.post("/settings/account/school/remove")
    assert not Identity.objects.exists()


def test_an_account_with_no_password_is_deleted_after_a_fresh_sign_in(school):
    school("1", LUZ)
    browser = sign_in("1").client
    User.objects.update(last_login="2020-01-01T00:00Z")
    assert "sign in again" in browser.post("/settings/data/delete").text
    sign_in("1").client.post("/settings/data/delete")
    assert (User.objects.count(), Identity.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("issuer", "domain", "passes"),
    [
        ("https://accounts.google.com", "", False),
        ("https://accounts.google.com", "school.example", True),
        ("https://login.microsoftonline.com/common/v2.0", "", False),
        (f"https://login.microsoftonline.com/{TENANT}/v2.0", "", True),
        ("http://id.school.example", "", False),
        ("", "", False),
    ],
)
def test_settings_that_would_admit_strangers_stop_the_server(settings, issuer, domain, passes):
    settings.OIDC_CLIENT_ID = settings.OIDC_CLIENT_SECRET = settings.OIDC_ORGANIZATION = "set"
    settings.OIDC_ISSUER, settings.OIDC_DOMAIN = issuer, domain
    assert all(each.id != "peldano.E005" for each in run_checks(tags=["peldano"])) is passes


def test_the_library_is_not_loaded_at_start():
    code = "import sys, config.asgi, config.urls; sys.exit('authlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)


def test_a_pupil_joins_a_class_with_the_schools_account(school, open_browser, user):
    school("luz-1", {**LUZ, "email_verified": True})
    page = open_browser(width=390, timezone_id="Europe/Madrid")
    page.goto(joining.invite(user.organization, group_name="Maths 7").link)
    assert_accessible(page)
    page.context.route(lambda url: url.startswith("https:"), lambda route: route.abort())
    page.get_by_role("button", name="Sign in with your school account").click()
    page.locator("input[name=sub]").fill("luz-1")
    page.get_by_role("button", name="Authorize").click()
    page.get_by_role("button", name="Join with this account").click()

    expect(page.get_by_text("You are in Maths 7.")).to_be_visible()
    luz = User.objects.get(username="luz")
    assert (luz.confirmed_email, luz.timezone) == ("luz@school.example", "Europe/Madrid")
