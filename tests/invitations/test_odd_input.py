import json

import pytest

from tests.support.invitations import upload

ODD = ["", "\0", "\ud800", "٣", "9" * 40, -1, 1e400, None, [], {"\ud800": "\0"}, [{"name": 1}], "{"]
BODIES = {
    (
        "patch",
        "",
    ): "name starts_at timezone venue sections places moments questions capacity share_message",
    ("patch", "/invitation"): "texts theme locked confirm",
    ("post", "/publish"): "version",
    ("post", "/guests"): "name passes phone email attending table arrived",
}


@pytest.mark.parametrize(("method", "path"), BODIES)
def test_no_value_breaks_the_api(api, event, method, path):
    send, url = getattr(api, method), f"/api/events/{event.pk}{path}"
    for value in ODD:
        for body in (value, *({"name": "Ana", key: value} for key in BODIES[method, path].split())):
            assert send(url, json.dumps(body), content_type="application/json").status_code < 500


@pytest.mark.parametrize("event_id", ODD, ids=ascii)
def test_no_event_id_breaks_a_generation(api, event_id):
    body = json.dumps({"event_id": event_id, "prompt": "XV"})
    response = api.post("/api/ai-generation/generate", body, content_type="application/json")
    assert response.status_code in (400, 404)


def test_no_form_breaks_on_nonsense(site, event, household):
    junk = dict.fromkeys(("name", "passes", "primary", "list", "q", "share_message"), "\0{")
    tabs = "details words design colours preview photos guests guests/import share versions/0"
    tabs += " review guests/questions guests/tables guests/door"
    for tab in (*tabs.split(), f"guests/{household.pk}"):
        url = f"/events/{event.pk}/{tab}"
        assert site.post(url, junk | {"file": upload(b"?")}).status_code < 500
        assert site.get(url, junk).status_code < 500


def test_a_refused_request_keeps_what_was_typed(site, event, writer):
    page = site.post(f"/events/{event.pk}", {"prompt": "Algo tierno", "file": upload(b"?")}).text
    assert "Algo tierno" in page
    assert "not an image" in page


def test_a_request_whose_job_failed_is_offered_again(site, event, provider, run_jobs):
    provider.fails(failure="bad_key")
    site.post(f"/events/{event.pk}", {"prompt": "Algo tierno"})
    run_jobs()
    assert "Algo tierno</textarea>" in site.get(f"/events/{event.pk}").text
