"""Each time and place is stored once, so no guest reads one that has changed."""

import re
from datetime import date, time
from urllib.parse import unquote

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.invitations.choices import Template
from apps.invitations.events.editing import update_event
from apps.invitations.events.schedule import rescheduled
from apps.invitations.models import Event, Moment
from apps.invitations.studio import versions
from tests.fixtures.invitations import EVERYTHING, NEXT_YEAR, START

SIX = START.replace(hour=18)


@pytest.fixture
def event(make_event):
    return make_event(**EVERYTHING)


@pytest.fixture
def url(event):
    return f"/api/events/{event.pk}"


@pytest.fixture
def guest_reads(api, client, url, household):
    def everything():
        link = f"/i/{household.code}"
        card = pypdfium2.PdfDocument(client.get(f"{link}/card.pdf").content)[0].get_textpage()
        row = api.get(f"{url}/guests/{household.pk}").json()
        return {
            "page": client.get(link).text,
            "card": card.get_text_range(),
            "calendar": client.get(f"{link}/event.ics").text.replace("\r\n ", ""),
            "message": unquote(row["whatsapp_url"]),
            "reminder": unquote(row["reminder_url"]),
        }

    return everything


def hours(shown):
    return [(moment["title"], moment["time"][:5]) for moment in shown["moments"]]


@pytest.mark.parametrize("view", ["starts_at", "moments", "places", "itinerary"])
def test_moving_the_mass_through_any_view_moves_it_everywhere(api, url, guest_reads, view):
    before, whole = guest_reads(), api.get(url).json()
    if view == "starts_at":
        whole[view] = SIX.isoformat()
    else:
        whole[view][0]["time"] = "18:00"
    shown = api.patch(url, whole).json()
    assert hours(shown) == [("Misa", "18:00"), ("Recepción", "19:30"), ("Vals y brindis", "21:00")]
    assert [moment["id"] for moment in shown["moments"]] == [1, 2, 3]
    assert (shown["starts_at"][11:16], shown["places"][0]["kind"]) == ("18:00", "ceremony")
    after = guest_reads()
    assert [name for name, text in after.items() if "5:00" in text or "6:00" not in text] == []
    assert "SEQUENCE:1" in after["calendar"]
    assert f"DTEND:{NEXT_YEAR}0613T060000Z" in after["calendar"]
    assert "Jardín Las Bugambilias" in after["calendar"]
    assert len({re.search(r"preview.jpg\?v=\w+", e["page"])[0] for e in (before, after)}) == 2


def test_rows_fall_into_order_across_midnight(api, url):
    rows = api.get(url).json()["itinerary"]
    rows += [{"time": "01:00", "title": "Tornafiesta"}, {"time": "16:30", "title": "Fotos"}]
    shown = api.patch(url, {"itinerary": rows}).json()
    assert [hour for _title, hour in hours(shown)] == ["16:30", "17:00", "19:30", "21:00", "01:00"]
    assert shown["starts_at"].startswith(f"{NEXT_YEAR}-06-12T16:30")


def test_a_new_row_at_the_old_start_does_not_move_with_it(api, make_event):
    rows = [{"time": "17:00", "title": "Fotos"}, {"time": "18:00", "title": "Misa"}]
    body = {"starts_at": SIX.isoformat(), "itinerary": rows}
    shown = api.patch(f"/api/events/{make_event().pk}", body).json()
    assert hours(shown) == [("Fotos", "17:00"), ("Misa", "18:00")]


def test_a_moments_placeholders_follow_it_and_never_pass_to_another(api, url):
    def subtitle():
        return api.get(f"{url}/invitation").json()["invitation"]["sections"][0]["subtitle"]

    api.patch(f"{url}/invitation", {"texts": {"hero.subtitle": "{time_3} en {place_3}"}})
    mass, party, waltz = api.get(url).json()["moments"]
    api.patch(url, {"moments": [waltz | {"time": "22:00"}, mass, party]})
    assert subtitle() == "10:00\xa0p.m. en Jardín Las Bugambilias"
    api.patch(url, {"moments": [mass, party, {"title": "Cena", "time": "20:00"}]})
    assert subtitle().startswith("hora por confirmar")


@pytest.mark.parametrize(
    ("text", "change", "phrase"),
    [
        ("Llega antes de las cinco", {"starts_at": SIX}, "las cinco"),
        ("Misa de 5", {"starts_at": SIX}, "5"),
        ("Nos vemos en san juan", {"venue": "Catedral"}, "san juan"),
        ("Aparta el 12 de junio", {"starts_at": START.replace(day=13)}, "12 de junio"),
    ],
)
def test_a_typed_fact_is_withheld_from_guests_once_it_changes(
    api, url, event, guest_reads, text, change, phrase
):
    versions.publish(event, versions.edit(event, {"hero.subtitle": text}, {}))
    update_event(event, {"share_message": text, "hotels": [{"name": "Sol", "note": text}]})
    assert text in guest_reads()["message"]
    update_event(event, change)
    assert [name for name, shown in guest_reads().items() if text in shown] == []
    assert api.get(f"{url}/invitation").json()["unconfirmed"] == [phrase] * 3
    assert api.post(f"{url}/publish").status_code == 409
    api.post(f"{url}/publish", {"confirm": True})
    assert text in guest_reads()["page"]


def test_the_host_can_make_a_typed_time_follow_its_moment(site, event):
    versions.edit(event, {"hero.subtitle": "Misa a las 5 en punto"}, {})
    update_event(event, {"starts_at": SIX})
    assert "Misa a las 6:00" in site.get(f"/events/{event.pk}/review").text
    body = {"path": "hero.subtitle", "phrase": "las 5", "follow": ""}
    site.post(f"/events/{event.pk}/review", body)
    assert versions.draft_of(event).texts["hero.subtitle"] == "Misa a las {time_1} en punto"


@pytest.mark.parametrize("template", Template.values)
def test_the_card_has_every_place_the_deadline_and_the_dress_code(event, guest_reads, template):
    rows = [{"time": time(17 + n), "place_name": f"Salón{n}"} for n in range(4)]
    update_event(event, {"moments": rows})
    versions.publish(event, versions.edit(event, {}, {"template": template}))
    shown = guest_reads()
    card = " ".join(shown["card"].split())
    assert all(part in card for part in ("Salón0", "Salón3", "Formal", "20 de mayo"))
    assert "y Salón3 (8:00" in shown["page"]  # the FAQ


def test_guests_keep_one_language_until_the_next_publish(api, url, event, guest_reads):
    versions.publish(event, versions.edit(event, {"hero.subtitle": "Te esperamos"}, {}))
    api.patch(url, {"language": "en"})
    assert [name for name, shown in guest_reads().items() if "June" in shown] == []
    assert api.post(f"{url}/publish").status_code == 409
    api.patch(f"{url}/invitation", {"texts": {"hero.subtitle": "See you there"}})
    assert api.post(f"{url}/publish").status_code == 200
    assert "June" in guest_reads()["page"]


def test_restoring_leaves_a_locked_section(event):
    old = versions.edit(event, {"hero.subtitle": "Uno", "story.text": "Uno"}, {})
    versions.edit(event, {"hero.subtitle": "Dos", "story.text": "Dos"}, {})
    versions.set_locks(event, ["story"])
    assert versions.restore(old).texts == {"hero.subtitle": "Uno", "story.text": "Dos"}


def test_a_past_deadline_is_published_only_on_purpose(site, event):
    update_event(event, {"rsvp_deadline": date(2020, 1, 1)})
    assert "has passed" in site.post(f"/events/{event.pk}/publish", follow=True).text
    assert not Event.objects.get().is_published
    site.post(f"/events/{event.pk}/publish", {"anyway": ""})
    assert Event.objects.get().is_published


HOURS = st.integers(0, 23).map(time)
NAMES = st.sampled_from("ABCD")


@given(
    st.lists(st.fixed_dictionaries({"place_name": NAMES, "time": st.none() | HOURS}), max_size=4),
    st.lists(st.fixed_dictionaries({"title": NAMES, "time": HOURS}), max_size=4),
    st.none() | HOURS,
)
def test_no_place_or_row_is_lost_whatever_was_there(places, itinerary, start):
    stored = [Moment(number=1, title="A" if start else "", time=start, place_name="B")]
    moments = rescheduled(stored, {"places": places, "itinerary": itinerary}, start)
    assert sorted(m.place_name for m in moments if m.place_name) == sorted(
        row["place_name"] for row in places
    )
    assert sorted(m.title for m in moments if m.title and m.time is not None) == sorted(
        row["title"] for row in itinerary
    )
