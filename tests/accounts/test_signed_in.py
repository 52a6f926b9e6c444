from django.test import Client

from tests.fixtures.people import site_as


def test_a_script_is_told_of_an_expired_login_and_a_person_is_sent_to_sign_in(db):
    told = Client().get("/review", headers={"HX-Request": "true", "Accept-Language": "de"})
    assert told.status_code == 401 and told.text.startswith("Du bist abgemeldet.")
    assert Client().get("/review").url == "/login?next=/review"


def test_a_browser_keeps_no_page_of_somebody_who_is_signed_in(user):
    for url in ("/", "/review", "/events", "/api/projects"):
        assert "no-store" in site_as(user).get(url)["Cache-Control"]
