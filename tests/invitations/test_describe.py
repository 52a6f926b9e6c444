import pytest

from apps.invitations.models import Event
from tests.fixtures.invitations import NEXT_YEAR

PARAGRAPH = "misa a las 5 en San Juan, fiesta a las 8 en Los Arcos, padrinos Ana y Luis"
UNDERSTOOD = {
    "date": {"value": "", "quote": ""},
    "dress_code": {"value": "Etiqueta", "quote": "de etiqueta"},
    "moments": [
        {"title": "Misa", "time": "17:00", "place_name": "San Juan", "quote": "misa a las 5"},
        {"title": "Fiesta", "time": "20:00", "place_name": "Los Arcos", "quote": "fiesta a las 8"},
    ],
    "sponsors": [{"role": "Padrinos", "names": "Ana y Luis", "quote": "padrinos Ana y Luis"}],
}


@pytest.fixture(autouse=True)
def _model(writer):
    writer.answers(UNDERSTOOD, about="moments")


def as_shown(page):
    forms = [page.context["form"]]
    for rows in page.context["lists"].values():
        forms += [rows.management_form, *rows]
    return {f.html_name: f.value() for form in forms for f in form if f.value() is not None}


def test_each_fact_comes_with_the_hosts_words_and_nothing_is_stored(api, job_of):
    result = job_of(api.post("/api/ai-generation/describe", {"description": PARAGRAPH}))["result"]
    assert [moment["quote"] for moment in result["facts"]["moments"]] == [
        "misa a las 5",
        "fiesta a las 8",
    ]
    assert (result["left_out"], Event.objects.count()) == (["Etiqueta"], 0)


def test_one_paragraph_and_a_yes_make_a_whole_invitation(site, run_jobs):
    url = site.post("/events/new", {"description": PARAGRAPH, "describe": ""}).url
    run_jobs()
    body = as_shown(site.get(url)) | {"type": "xv", "name": "Sofía", "date": f"{NEXT_YEAR}-06-12"}
    assert site.post(url, body).url == site.post(url, body).url  # a second tap makes no second one
    run_jobs()
    event = Event.objects.get()
    assert event.language == "en"  # the host's
    page = site.get(f"/events/{event.pk}/preview").text
    assert all(part in page for part in ("Los Arcos", "8:00", "Ana y Luis", "Palabras de hero"))
    assert event.local_start.hour == 17


def test_an_event_keeps_what_the_description_does_not_mention(api, site, make_event, job_of):
    event = make_event(places=[{"place_name": "San Juan", "address": "Plaza 8"}], dress_code="Gala")
    body = {"description": PARAGRAPH, "event_id": event.pk}
    url = f"/events/new/{job_of(api.post('/api/ai-generation/describe', body))['id']}"
    site.post(url, as_shown(site.get(url)))
    moments = list(event.moments.values_list("title", "address"))
    assert (moments, Event.objects.get().dress_code) == (
        [("Misa", "Plaza 8"), ("Fiesta", "")],
        "Gala",
    )
