import io
import re
from datetime import UTC, date, datetime
from pathlib import Path
from urllib.parse import unquote

import pypdfium2
import pytest
import time_machine
from django.contrib.staticfiles import finders
from django.utils.timezone import now
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from apps.invitations.choices import FontPair, Template
from apps.invitations.events import photos
from apps.invitations.events.editing import update_event
from apps.invitations.guests.households import totals
from apps.invitations.models import Event
from apps.invitations.placeholders import with_built_in
from apps.invitations.public.masthead import masthead
from apps.invitations.sections import paths_of
from apps.invitations.studio import versions
from apps.invitations.theme import ROLES, inks_of
from apps.vision.colour import contrast, tone_of
from apps.vision.fonts import PAIRS, PRINT_FONTS
from tests.fixtures.invitations import EVERYTHING, NEXT_YEAR
from tests.support.invitations import card, upload


def answer(client, household, attending, **more):
    return client.post(f"/i/{household.code}", {"attending": attending, **more})


def text_of(pdf):
    return pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()


def test_guests_see_only_the_published_version(client, event, household):
    versions.edit(event, {"hero.subtitle": "Borrador"}, {})
    update_event(event, {"sections": ["prayer"]})
    page = client.get(f"/i/{household.code}").text
    assert "Borrador" not in page
    assert 'id="prayer"' not in page
    versions.publish(event, None)
    for file in ("", "/card.pdf", "/preview.jpg", "/event.ics"):
        refused = client.get(f"/i/{household.code}{file}")
        assert refused.status_code == 404 and not refused.cookies


def test_a_households_link_does_not_give_away_the_general_one(client, event, household):
    for file in ("", "/event.ics"):
        assert event.code not in client.get(f"/i/{household.code}{file}").text


def test_a_story_that_is_switched_off_goes_at_once_and_keeps_its_lock(client, site, make_event):
    event = make_event(type="birthday", sections=["story"])
    versions.publish(event, versions.draft_of(event))
    versions.set_locks(event, ["story"])
    assert 'id="story"' in client.get(f"/i/{event.code}").text
    update_event(event, {"sections": []})
    assert 'id="story"' not in client.get(f"/i/{event.code}").text
    shown = with_built_in(event, {})
    assert site.post(f"/events/{event.pk}/words", shown | {"base": 0}).status_code == 302
    assert Event.objects.get().locked == ["story"]


def test_emptied_questions_stay_hidden_when_a_deadline_is_set(client, make_event):
    event = make_event(sections=["faq"])
    versions.publish(event, versions.edit(event, dict.fromkeys(paths_of(["faq"]), ""), {}))
    update_event(event, {"rsvp_deadline": date(NEXT_YEAR, 5, 20)})
    assert 'id="faq"' not in client.get(f"/i/{event.code}").text


def test_the_page_is_private_and_in_the_events_language(client, event, household):
    other = event.households.create(name="Los Vecinos")
    response = client.get(f"/i/{household.code}", headers={"Accept-Language": "de"})
    assert (response["Referrer-Policy"], response["Content-Language"]) == ("no-referrer", "es")
    assert "noindex" in response["X-Robots-Tag"]
    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert not response.cookies
    assert "4 lugares reservados" in response.text
    assert other.name not in response.text
    assert household.name not in client.get(f"/i/{event.code}").text


def test_what_the_host_typed_stays_text(client, make_event):
    name = '<b>#panic("x")</b>'
    event = make_event(name=name)
    versions.publish(event, versions.draft_of(event))
    assert name not in client.get(f"/i/{event.code}").text
    assert "#panic" in text_of(client.get(f"/i/{event.code}/card.pdf").content)


def test_an_answer_can_be_changed_and_two_tabs_do_not_add_up(client, event, household):
    answer(client, household, 4)
    answer(client, household, 3, message="¡Ahí estaremos!")
    assert totals(event) == {
        "households": 1,
        "answered": 1,
        "invited": 4,
        "coming": 3,
        "waiting": 0,
        "not_coming": 1,
        "arrived": 0,
    }


@pytest.mark.parametrize("attending", [5, -1, "todos", 10**30])
def test_nobody_takes_more_than_their_passes(client, household, attending):
    response = answer(client, household, attending, message="Con cariño")
    household.refresh_from_db()
    assert (response.status_code, household.attending) == (400, None)
    assert "Con cariño" in response.text


@pytest.mark.parametrize(("hour", "status"), [(5, 302), (6, 409)])
def test_the_deadline_ends_at_midnight_where_the_event_is(client, event, household, hour, status):
    update_event(event, {"rsvp_deadline": date(NEXT_YEAR, 5, 20)})
    with time_machine.travel(datetime(NEXT_YEAR, 5, 21, hour, 30, tzinfo=UTC)):
        assert answer(client, household, 1).status_code == status


def test_answers_are_rate_limited(client, household, monkeypatch):
    monkeypatch.setattr("apps.invitations.guests.rsvp.ANSWERS_A_MINUTE", 2)
    assert [answer(client, household, 1).status_code for _ in range(3)] == [302, 302, 429]


def test_a_replaced_link_stops_working(api, client, event, household):
    api.post(f"/api/events/{event.pk}/guests/{household.pk}/renew-link")
    gone = client.get(f"/i/{household.code}")
    assert (gone.status_code, "ask them to send your link again" in gone.text) == (404, True)


def test_the_host_chooses_the_part_of_a_photo_that_guests_see(api, client, event, household):
    photo = photos.add_photo(event, upload(card()), "cover")
    api.patch(f"/api/events/{event.pk}/photos/{photo.pk}", {"focus_x": 90})
    assert "object-position: 90% 30%" in client.get(f"/i/{household.code}").text


def test_gold_that_is_darkened_to_be_read_does_not_turn_olive():
    ink = inks_of(dict(zip(ROLES, ("#d4af37",) * 3 + ("#ffffff", "#000000"), strict=True)))
    assert tone_of(ink["heading"]).hue < 75


def test_a_link_opens_only_its_own_events_photos(client, make_event, event, household):
    own, foreign = (photos.add_photo(e, upload(card()), "cover") for e in (event, make_event()))
    statuses = [
        client.get(f"/i/{household.code}/photos/{p.pk}").status_code for p in (own, foreign)
    ]
    assert statuses == [200, 404]


def test_the_whatsapp_link_carries_a_personal_message(api, event, household):
    url = api.get(f"/api/events/{event.pk}/guests").json()["results"][0]["whatsapp_url"]
    assert url.startswith("https://wa.me/525512345678?text=")
    assert "Hola, Familia Ríos" in unquote(url)
    assert unquote(url).endswith(household.link)


def test_the_calendar_file_has_the_events_moment(client, household):
    assert f"DTSTART:{NEXT_YEAR}0612T230000Z" in client.get(f"/i/{household.code}/event.ics").text


@pytest.mark.parametrize(
    ("address", "warns"), [("http://127.0.0.1:8000", True), ("https://example.org", False)]
)
def test_the_share_page_says_when_links_cannot_be_opened(
    site, event, household, settings, address, warns
):
    settings.BASE_URL = address
    assert ("PELDANO_BASE_URL" in site.get(f"/events/{event.pk}/share").text) == warns
    pdf = site.get(f"/events/{event.pk}/guests/{household.pk}/card.pdf").content
    assert "Familia Ríos" in text_of(pdf)
    assert (household.code.encode() in pdf) != warns


@pytest.mark.parametrize("template", Template.values)
def test_each_template_shows_everything_in_under_300_kb(client, make_event, template):
    event = make_event(**EVERYTHING)
    photos.add_photo(event, upload(card()), "gallery")
    versions.publish(
        event, versions.edit(event, {}, {"template": template, "font_pair": "elegant"})
    )
    link = f"/i/{event.households.create(name='Familia Ríos').code}"
    page = client.get(link)
    assert all(f'id="{section}"' in page.text for section in EVERYTHING["sections"])
    assets = [Path(finders.find(path)) for path in re.findall(r'/v-\w+/([^")]+)', page.text)]
    assert assets
    assert len(page.content) + sum(asset.stat().st_size for asset in assets) < 300_000
    preview = client.get(f"{link}/preview.jpg").content
    assert Image.open(io.BytesIO(preview)).size == (1200, 630)
    assert len(preview) < 300_000
    assert "Parroquia de San Juan" in text_of(client.get(f"{link}/card.pdf").content)


def test_every_font_pair_is_served_and_printable():
    for pair in map(PAIRS.get, FontPair.values):
        assert all(map(finders.find, [pair.heading.url, pair.body.url, pair.body.italic_url]))
        assert (PRINT_FONTS / f"{pair.heading.file}.ttf").exists()


@settings(max_examples=40)
@given(
    st.lists(
        st.binary(min_size=3, max_size=3).map(lambda rgb: f"#{rgb.hex()}"), min_size=5, max_size=5
    )
)
def test_any_palette_is_legible(colours):
    ink = inks_of(dict(zip(ROLES, colours, strict=True)))
    pairs = [
        (word, ground)
        for word in ("text", "soft", "heading", "label")
        for ground in ("paper", "tint")
    ]
    assert all(
        contrast(ink[word], ink[ground]) >= 4.5 for word, ground in [*pairs, ("on_band", "band")]
    )


@pytest.mark.parametrize(
    "name",
    ["Lucía Fernanda y Tomás", "Boda de Lucía y Tomás Ruiz", "Gran Boda Civil Lucía y Tomás"],
)
def test_the_monogram_has_the_couples_first_initials(name):
    assert masthead(Event(name=name, type="wedding", starts_at=now()), None)["monogram"] == "L&T"
