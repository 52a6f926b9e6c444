import pytest
from django.core.files.storage import default_storage

from apps.invitations.events import photos
from apps.invitations.events.editing import LISTS
from apps.invitations.models import Event
from apps.invitations.personal import personal_data
from tests.fixtures.invitations import EVERYTHING, START
from tests.fixtures.people import api_as, site_as
from tests.support.invitations import card, upload

BASICS = {"name": "Sofía", "type": "xv", "starts_at": "2027-06-12T17:00"}


def create(api, **more):
    return api.post("/api/events", BASICS | more)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ({}, "2027-06-12T17:00:00-06:00"),
        ({"timezone": None, "venue": None, "sections": None}, "2027-06-12T17:00:00-06:00"),
        ({"timezone": ""}, "2027-06-12T17:00:00-06:00"),
        ({"timezone": "Europe/Berlin"}, "2027-06-12T17:00:00+02:00"),
        ({"starts_at": "2027-06-12T17:00+05:30"}, "2027-06-12T17:00:00+05:30"),
        ({"starts_at": "2027-06-13T17:00+18:00"}, "2027-06-12T17:00:00-06:00"),
        (
            {"starts_at": "2027-06-13T01:00Z", "timezone": "America/Mexico_City"},
            "2027-06-12T19:00:00-06:00",
        ),
    ],
)
def test_the_invitation_shows_the_hour_that_the_host_meant(api, given, shown):
    assert create(api, **given).json()["starts_at"] == shown


@pytest.mark.parametrize(
    ("language", "date", "time"),
    [
        ("es", "sábado 12 de junio de 2027", "5:00\xa0p.m."),
        ("en", "Saturday, June 12, 2027", "5:00\xa0PM"),
        ("de", "Samstag, 12. Juni 2027", "17:00\xa0Uhr"),
    ],
)
def test_dates_are_written_as_the_language_does(api, language, date, time):
    event_id = create(api, language=language).json()["id"]
    facts = api.get(f"/api/events/{event_id}/invitation").json()["invitation"]["event"]
    assert (facts["date"], facts["time"]) == (date, time)


@pytest.mark.parametrize(
    "bad",
    [
        {"starts_at": "0001-01-01T00:00+14:00"},
        {"starts_at": "mañana"},
        {"starts_at": "2027-02-30"},
        {"timezone": "../etc"},
        {"sections": ["fireworks"]},
        {"rsvp_deadline": "2027-07-01"},
        {"hotels": [{"name": "H", "url": "javascript:alert(1)"}]},
        {"registries": [{"name": "R", "url": "ftp://example.com"}]},
        {"places": [{"name": "P", "map_url": "data:text/html,x"}]},
    ],
)
def test_bad_facts_are_refused(api, bad):
    assert create(api, **bad).status_code == 400
    assert not Event.objects.exists()


def test_a_day_alone_is_accepted_and_no_hour_is_made_up(api):
    url = f"/api/events/{create(api, starts_at='2027-06-12', tone='formal').json()['id']}"
    assert api.patch(url, {"timezone": "Asia/Tokyo"}).json()["starts_at"] == "2027-06-12"
    shown = api.get(f"{url}/invitation")
    assert shown.json()["invitation"]["event"]["time"] == "hora por confirmar"
    assert "a las" not in shown.text
    assert "DTSTART;VALUE=DATE:20270612" in api.get(f"{url}/event.ics").text
    api.patch(url, {"starts_at": "2027-06-12T00:00", "timezone": None})
    assert api.get(url).json()["starts_at"] == "2027-06-12T00:00:00+09:00"


def test_the_details_page_makes_up_no_hour_either(site, make_event):
    event = make_event(starts_at=START.date())
    form = site.get(f"/events/{event.pk}/details").context["form"]
    body = {field.name: field.value() for field in form if field.value()}
    body |= {f"{name}-{count}_FORMS": 0 for name in LISTS for count in ("TOTAL", "INITIAL")}
    assert site.post(f"/events/{event.pk}/details", body).status_code == 302
    assert Event.objects.get().start == START.date()


def test_a_patch_leaves_what_it_does_not_name(api, make_event):
    url = f"/api/events/{make_event(**EVERYTHING, language='de').pk}"
    before = api.get(url).json()
    assert api.patch(url, {"name": "Sofi"}).json() == before | {"name": "Sofi"}
    assert api.patch(url, {"name": "Sofía"}, "multipart").json() == before
    assert api.patch(url, {"itinerary": [{"title": "No time"}]}).status_code == 400


def test_versions_can_be_compared_and_restored(api, event):
    url = f"/api/events/{event.pk}"
    for text in ("Uno", "Dos"):
        api.patch(f"{url}/invitation", {"texts": {"hero.subtitle": text}})
    compared = api.get(f"{url}/versions/1/compare/2").json()
    assert compared["texts"] == [{"path": "hero.subtitle", "before": "Uno", "after": "Dos"}]
    restored = api.post(f"{url}/versions/1/restore").json()
    assert (restored["version"], restored["texts"]["hero.subtitle"]) == (3, "Uno")


@pytest.mark.parametrize(
    "bad",
    [
        {"texts": {"hero.colour": "x"}},
        {"texts": {"hero.subtitle": "El {fecha}"}},
        {"theme": {"primary": "red;}"}},
        {"theme": {"template": "../base"}},
    ],
)
def test_a_bad_edit_is_refused(api, event, bad):
    assert api.patch(f"/api/events/{event.pk}/invitation", bad).status_code == 400


def test_a_stale_words_page_undoes_nothing(api, site, event):
    shown = api.get(f"/api/events/{event.pk}/invitation").json()["texts"]
    api.patch(f"/api/events/{event.pk}/invitation", {"texts": {"story.text": "Más nuevo"}})
    site.post(f"/events/{event.pk}/words", shown | {"base": 0, "hero.subtitle": "Mío"})
    assert event.versions.latest("number").texts == {
        "story.text": "Más nuevo",
        "hero.subtitle": "Mío",
    }


def test_a_refused_details_form_keeps_what_was_typed(site, event):
    body = {
        "name": "Otra",
        "hotels-TOTAL_FORMS": 1,
        "hotels-INITIAL_FORMS": 0,
        "hotels-0-name": "Casa",
        "hotels-0-url": "javascript:x",
    }
    page = site.post(f"/events/{event.pk}/details", body).text
    assert 'value="Casa"' in page
    assert "must start with http" in page


PAGES = (
    "details design words photos guests guests/export share versions versions/0 preview card.pdf"
)


def test_another_user_finds_nothing(event, household, stranger):
    api, site = api_as(stranger), site_as(stranger)
    for page in (*PAGES.split(), f"guests/{household.pk}", f"guests/{household.pk}/qr.png"):
        assert site.get(f"/events/{event.pk}/{page}").status_code == 404
    for path in ("", "/invitation", "/versions", "/guests", "/guests/export", "/card.pdf"):
        assert api.get(f"/api/events/{event.pk}{path}").status_code == 404
    assert api.get("/api/events").json()["results"] == []


def test_photos_are_exported_and_go_with_their_owner(user, event):
    name = photos.add_photo(event, upload(card()), "gallery").file.name
    assert sum(path.endswith(".jpg") for path, _content in personal_data(user)) == 1
    user.delete()
    assert not default_storage.exists(name)


def test_an_event_can_be_sent_back_whole_with_a_place_or_the_venue_changed(api):
    event = create(api, venue="Old hall").json()
    url = f"/api/events/{event['id']}"
    places = [event["places"][0] | {"name": "New hall", "address": "Main Street 1"}]
    event = api.patch(url, {"venue": event["venue"], "places": places}).json()
    assert (event["venue"], event["places"][0]["address"]) == ("New hall", "Main Street 1")
    event = api.patch(url, {"venue": "Garden", "places": event["places"]}).json()
    assert (event["venue"], event["places"][0]["address"]) == ("Garden", "")
