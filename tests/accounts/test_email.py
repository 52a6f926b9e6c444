from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from apps.accounts.mail import sending
from apps.accounts.password_links import password_link
from config.mail import email_settings
from tests.fixtures.people import PASSWORD, api_as, set_password

ADDRESS = {"email": "ana@example.org", "password": PASSWORD}


@pytest.fixture
def reachable(make_user):
    return make_user("luz", email="luz@example.org", email_confirmed=True, language="es")


def test_an_address_resets_the_password_only_once_it_is_confirmed(user, site, api, mailbox):
    wrong = site.post("/settings/account/email", {**ADDRESS, "password": "guess"})
    assert "not your password" in wrong.text
    site.post("/settings/account/email", ADDRESS)
    confirmation = mailbox.next_link()
    Client().get(confirmation)  # as a mail scanner does
    Client().post("/forgot", {"name": "ana"})
    assert mailbox.is_empty()

    Client().post(confirmation)
    Client().post("/forgot", {"name": "ANA@example.org"})
    link = mailbox.next_link()
    assert set_password(link).get("/api/me").json()["email_confirmed"] is True
    assert (api.get("/api/me").status_code, site.get("/api/me").status_code) == (401, 401)
    assert "expired" in Client().get(link).text


def test_a_link_confirms_only_the_address_that_it_went_to(api, mailbox):
    api.put("/api/me/email", ADDRESS)
    first = mailbox.next_link()
    api.put("/api/me/email", {**ADDRESS, "email": "somebody.else@example.org"})
    assert mailbox.next()["To"] == "somebody.else@example.org"
    assert Client().post(first).status_code == 404
    assert api.patch("/api/me", {"email_confirmed": True}).json()["email_confirmed"] is False


def test_a_reset_link_lapses_after_an_hour_or_with_its_address(reachable, mailbox):
    Client().post("/forgot", {"name": "luz"})
    link = mailbox.next_link()
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert "expired" in Client().get(link).text
    assert Client().get(link).status_code == 302
    api_as(reachable).delete("/api/me/email")
    assert "expired" in Client().get(link).text


def test_asking_tells_nothing_and_floods_nobody(reachable, mailbox):
    for name in ["nobody", *["luz"] * 7]:
        assert "If that account has" in Client().post("/forgot", {"name": name}, follow=True).text
    assert {mailbox.next()["Subject"] for _ in range(5)} == {"Tu contraseña de Peldaño"}
    assert mailbox.is_empty()


def test_the_holder_hears_who_issued_a_link_though_the_server_was_busy(
    reachable, superuser, mailbox, monkeypatch
):
    monkeypatch.setattr(sending, "RETRY_PAUSES", (0,))
    mailbox.refusals = 1
    set_password(password_link(reachable, superuser))
    assert "un enlace que emitió root" in mailbox.next().get_content()


def test_without_email_the_pages_say_whom_to_ask(api, client):
    assert "Ask your teacher" in client.post("/forgot", {"name": "ana"}).text
    assert api.put("/api/me/email", ADDRESS).json()["code"] == "mail_off"


@pytest.mark.parametrize(
    ("url", "port", "security"),
    [
        ("smtp://mail.example.org", 25, []),
        ("smtp+tls://a%40example.org:p@mail.example.org", 587, ["EMAIL_USE_TLS"]),
        ("smtps://a:p@mail.example.org:465", 465, ["EMAIL_USE_SSL"]),
    ],
)
def test_the_url_chooses_port_and_encryption(url, port, security):
    found = email_settings(url)
    assert (found["EMAIL_PORT"], [name for name in found if "_USE_" in name]) == (port, security)


@pytest.mark.parametrize("url", ["mail.example.org", "smtp://", "smtp://a:se/cret@example.org"])
def test_a_bad_url_is_refused_with_the_right_form(url):
    with pytest.raises(ImproperlyConfigured, match="must look like"):
        email_settings(url)
