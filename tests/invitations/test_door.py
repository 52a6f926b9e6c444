"""From sending the links to the door: reminders, the host's questions, tables and check-in."""

import html
import re

import pytest
import time_machine

from apps.invitations.events.editing import update_event
from apps.invitations.models import Household
from tests.fixtures.people import site_as

QUESTIONS = [
    {"label": "Menú", "kind": "per_person", "options": ["Pollo", "Pescado"]},
    {"label": "Alergias", "kind": "text"},
]


@pytest.fixture
def url(event, household):
    return f"/api/events/{event.pk}"


def test_answers_add_up_reach_the_export_and_go_with_their_question(api, client, url, household):
    meal, allergies = api.patch(url, {"questions": QUESTIONS}).json()["questions"]
    body = {"attending": 3, f"q-{meal['id']}-Pollo": 2, f"q-{allergies['id']}": "=Nueces"}
    refused = client.post(f"/i/{household.code}", body | {f"q-{meal['id']}-Pescado": 2})
    assert (refused.status_code, "=Nueces" in refused.text) == (400, True)
    client.post(f"/i/{household.code}", body)
    totals = api.get(f"{url}/guests/answers").json()["questions"]
    assert ([each["count"] for each in totals[0]["options"]], totals[0]["unanswered"]) == (
        [2, 0],
        1,
    )
    exported = b"".join(api.get(f"{url}/guests/export").streaming_content).decode()
    assert "Pollo: 2,'=Nueces" in exported
    api.patch(url, {"questions": [meal | {"label": "Cena"}]})
    assert Household.objects.get().answers == {meal["id"]: {"Pollo": 2}}


def test_a_late_answer_is_plainly_refused(client, event, household):
    client.post(f"/i/{household.code}", {"attending": 2})
    update_event(event, {"rsvp_deadline": event.local_start.date().replace(year=2020)})
    page = client.post(f"/i/{household.code}", {"attending": 4}).text
    assert "no se guardó" in page and "confirmadas: 2" in page and "¡Gracias!" not in page


def test_only_those_who_have_not_answered_are_reminded(site, event, household):
    event.households.create(name="Ya respondió", attending=0)
    page = site.get(f"/events/{event.pk}/share?reminder=1").text
    assert "Familia Ríos" in page and "Ya respondió" not in page
    site.post(re.search(r'data-sends="([^"]+)', page)[1])
    assert Household.objects.get(pk=household.pk).reminded_at


def test_marking_a_page_as_sent_skips_nobody(site, event, household):
    Household.objects.bulk_create(Household(event=event, name=f"F{n}") for n in range(119))
    query, sent = "?show=unsent", 0
    while query:
        page = site.get(f"/events/{event.pk}/share{query}")
        shown = [row.pk for row in page.context["page"].households]
        sent += event.households.filter(pk__in=shown).update(sent_at=event.starts_at)
        found = re.search(r'href="(\?[^"]+)">Next', page.text)
        query = found and html.unescape(found[1])
    assert sent == 120


def test_passes_are_counted_at_the_door(api, url, household):
    def check_in(**body):
        return api.post(f"{url}/guests/{household.pk}/check-in", body)

    assert check_in(count=3, seen=0).json()["arrived"] == 3
    assert [check_in(count=1, seen=0).status_code, check_in(count=2).status_code] == [409, 409]
    assert [check_in().json()["arrived"], check_in().status_code] == [4, 409]
    assert api.patch(f"{url}/guests/{household.pk}", {"passes": 3}).status_code == 400


def test_only_the_host_who_opens_the_code_reaches_the_door(
    client, user, stranger, event, household
):
    link, door = f"/i/{household.code}", f"/events/check-in/{household.code}"
    event.households.update(table="7")
    with time_machine.travel(event.starts_at):
        host, other = site_as(user), site_as(stranger)
        assert host.get(link).url == door
        for guest, refusal in ((client, 302), (other, 404)):
            assert "Mesa 7" in guest.get(link).text
            assert guest.post(door, {"count": 1, "seen": 0}).status_code == refusal
        assert Household.objects.get().arrived == 0  # opening the link counts nobody
        host.post(door, {"count": 2, "seen": 0})
        assert Household.objects.get().arrived == 2


def test_a_family_is_not_added_twice_by_mistake(api, url):
    assert api.post(f"{url}/guests", {"name": "familia rios"}).status_code == 409
    again = {"name": "familia rios", "allow_duplicate": True}
    assert api.post(f"{url}/guests", again).status_code == 201
    assert len(api.get(f"{url}/guests?q=RÍOS").json()["results"]) == 2


def test_an_argentine_mobile_gets_its_nine(api, url):
    added = api.post(f"{url}/guests", {"name": "Che", "phone": "+54 11 2345 6789"}).json()
    assert added["whatsapp_url"].startswith("https://wa.me/5491123456789?")
