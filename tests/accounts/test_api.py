"""What holds for every endpoint."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.test import Client

from apps.accounts.idempotency import claim, key_digest
from apps.accounts.models import FirstAnswer
from apps.jobs.sweep import recover_orphans
from apps.projects.models import Project
from tests.fixtures.people import api_as


def test_errors_have_a_code_and_a_detail(api, client):
    for response, status in [
        (client.get("/api/projects"), 401),
        (api.get("/api/nothing"), 404),
        (api.get("/api/projects/99999999999999999999999"), 404),
        (api.post("/api/projects", {"topic": ""}), 400),
        (api.post("/api/projects", "{", content_type="application/json"), 400),
        (api.post("/api/projects", "[" * 100_000, content_type="application/json"), 400),
        (api.put("/api/projects"), 405),
    ]:
        assert response.status_code == status and {"code", "detail"} <= response.json().keys()


def test_a_list_is_followed_through_next(api):
    for n in range(3):
        api.post("/api/projects", {"topic": f"Topic {n}"})
    first = api.get("/api/projects?limit=2").json()
    assert first.keys() == {"results", "next"}
    assert [p["topic"] for p in api.get(first["next"]).json()["results"]] == ["Topic 0"]


def test_the_cookie_needs_a_csrf_token(user):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(user, "apps.accounts.backend.Backend")
    assert browser.post("/api/projects", {"topic": "x"}).status_code == 403


def test_a_key_repeated_at_the_same_moment_runs_once(make_learner, user, stranger):
    http, once = make_learner(user).http, {"Idempotency-Key": "1"}
    assert http.post("/api/projects", json={}, headers=once).status_code == 400

    def create(_):
        return http.post("/api/projects", json={"topic": "Sets"}, headers=once)

    with ThreadPoolExecutor(6) as pool:
        answers = {(r.status_code, r.json()["id"]) for r in pool.map(create, range(6))}
    assert answers == {(201, Project.objects.get().pk)}
    api_as(stranger).post("/api/projects", {"topic": "Own"}, headers=once)
    assert Project.objects.count() == 2


def test_the_rate_limit_is_per_token(api, user, settings):
    settings.API_REQUESTS_A_MINUTE = 3
    answers = [api.get("/api/me") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert answers[-1]["Retry-After"] and api_as(user).get("/api/me").status_code == 200


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(make_learner, user, chunked):
    body = b"x" * 2**21
    response = make_learner(user).http.post(
        "/api/projects", content=iter([body]) if chunked else body
    )
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


def test_probes_answer_under_any_host_name(server):
    for path, status in [("/healthz", 200), ("/readyz", 200), ("/login", 400)]:
        answer = httpx.get(server + path, headers={"Host": "other.invalid"}, timeout=60)
        assert answer.status_code == status


def test_preferences_are_saved_through_a_session_too(site, user):
    site.patch("/api/me", {"timezone": "Europe/Berlin"}, "application/json")
    user.refresh_from_db()
    assert user.timezone == "Europe/Berlin"


def test_a_key_is_free_again_once_its_process_is_known_to_be_dead(api, user):
    running = claim(user, key_digest(user, "/api/projects", "1"))
    recover_orphans(known_dead=["another"])
    assert FirstAnswer.objects.exists()
    recover_orphans(known_dead=[running.holder])
    again = api.post("/api/projects", {"topic": "Sets"}, headers={"Idempotency-Key": "1"})
    assert again.status_code == 201
