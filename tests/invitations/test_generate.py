from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from apps.invitations.events.editing import update_event
from apps.invitations.models import Photo
from apps.invitations.sections import sections_for
from apps.invitations.studio import versions
from apps.jobs.models import Job
from tests.fixtures.invitations import NEXT_YEAR, START
from tests.fixtures.people import api_as
from tests.support.invitations import GOLD, STYLE, card, saying, upload

CORE = ["hero", "event_details", "location"]


@pytest.fixture
def generate(api, event):
    def post(prompt="Los XV de Sofía", **more):
        body = {"event_id": event.pk, "prompt": prompt, **more}
        return api.post("/api/ai-generation/generate", body)

    return post


@pytest.fixture
def modify(api, event):
    body = {"event_id": event.pk, "instruction": "más corto"}
    return lambda: api.post("/api/ai-generation/modify", body)


@pytest.fixture
def from_design(api, event):
    def post(content=None, **more):
        body = {"event_id": event.pk, "file": upload(content or card()), **more}
        return api.post("/api/ai-generation/generate-from-design", body, "multipart")

    return post


def used(api):
    return api.get("/api/ai-generation/quota").json()["daily_used"]


def subtitle(api, event):
    return api.get(f"/api/events/{event.pk}/invitation").json()["invitation"]["sections"][0][
        "subtitle"
    ]


def changing(**texts):
    changes = [{"path": path.replace("__", "."), "text": text} for path, text in texts.items()]
    return {"changes": changes, "reply": "Listo."}


def test_a_client_creates_an_event_generates_and_finds_it_in_the_history(api, writer, job_of):
    body = {"name": "Sofía", "type": "xv", "starts_at": f"{NEXT_YEAR}-06-12T17:00:00-06:00"}
    event_id = api.post("/api/events", body).json()["id"]
    job = job_of(api.post("/api/ai-generation/generate", {"event_id": event_id, "prompt": "XV"}))
    result = job["result"]
    assert (job["status"], result["version"], result["provider"]) == ("completed", 1, "openai")
    assert result["cost_usd"] > 0
    assert result["invitation"]["schema_version"] == 2
    assert result["invitation"]["sections"][0]["title"] == "Sofía"
    row = api.get("/api/ai-generation/history").json()["results"][0]
    detail = api.get(f"/api/ai-generation/history/{row['id']}").json()
    assert detail["invitation_version"]["number"] == 1


@pytest.mark.parametrize(
    ("kind", "tone", "guests", "enabled", "more"),
    [
        ("birthday", "warm", 99, [], []),
        ("birthday", "warm", 100, [], ["faq"]),
        ("baptism", "formal", None, ["prayer"], ["prayer", "faq"]),
        ("wedding", "playful", 20, ["registry"], ["story", "registry"]),
    ],
)
def test_the_sections_follow_from_the_event(kind, tone, guests, enabled, more):
    assert set(sections_for(kind, tone, guests, enabled)) == {*CORE, *more}


def test_the_model_is_told_the_event_and_asked_for_its_sections_only(
    event, writer, generate, job_of
):
    update_event(event, {"capacity": 300, "sections": ["registry"]})
    event.households.create(name="Familia Ríos", passes=4)
    job_of(generate("Le encanta el mar"))
    request = writer.requests[0]
    assert set(request.schema["properties"]) == {*CORE, "story", "registry"}
    assert list(request.schema["properties"]["hero"]["properties"]) == ["subtitle"]
    assert '"guest_count":4' in request.text
    assert "Le encanta el mar" in request.text
    assert "Le encanta el mar" not in request.system
    assert "Ríos" not in request.text


@pytest.mark.parametrize(
    ("language", "form", "word"), [("es", "tu", "tú"), ("es", "usted", "usted"), ("de", "tu", "du")]
)
def test_the_model_is_told_one_form_of_address(
    event, writer, generate, job_of, language, form, word
):
    update_event(event, {"language": language, "address_as": form})
    job_of(generate())
    assert f'"address_guests_as":"{word}"' in writer.requests[0].text


def test_a_changed_time_is_right_with_no_new_generation(api, event, writer, generate, job_of):
    writer.answers(saying("En {venue} a las 5 pm."), about="hero")
    job_of(generate("Es a las 5 pm"))
    api.patch(
        f"/api/events/{event.pk}",
        {"starts_at": START.replace(hour=13).isoformat(), "venue": "Casa Azul"},
    )
    assert subtitle(api, event) == "En Casa Azul a la 1:00\xa0p.m."


def test_the_events_own_figures_need_no_repair(event, writer, generate, job_of):
    year = event.start.year
    writer.answers(saying(f"Generación {year}: el 12 de junio a las cinco"), about="hero")
    job_of(generate())
    subtitle = versions.draft_of(event).texts["hero.subtitle"]
    assert subtitle == f"Generación {year}: el {{date}} a las {{time}}"


def test_an_invented_fact_gets_one_repair(api, event, writer, generate, job_of):
    writer.answers(saying("Te esperamos a las 9 pm"), about="hero")
    assert job_of(generate())["status"] == "completed"
    assert "9 pm" in writer.requests[1].messages[-1]["content"]
    assert used(api) == 1


@pytest.mark.parametrize(
    "answer",
    [
        saying("Hola {guest}"),
        saying("x" * 500),
        {"hero": 3},
        "No.",
    ],
)
def test_a_second_bad_answer_leaves_the_invitation_alone(
    api, event, provider, generate, job_of, answer
):
    provider.answers(answer, about="hero", times=None)
    job = job_of(generate())
    assert (job["status"], job["error_code"]) == ("failed", "invalid_answer")
    assert (len(provider.requests), versions.draft_of(event).number, used(api)) == (2, 0, 0)


def test_a_repeat_comes_from_the_cache_unless_fresh(api, writer, generate, job_of):
    providers = [
        job_of(generate(fresh=fresh))["result"]["provider"] for fresh in (False, False, True)
    ]
    assert providers == ["openai", "cache", "openai"]
    assert used(api) == 2


def test_an_edit_made_while_the_model_writes_is_kept(api, event, provider, generate, job_of):
    def slowly(request):
        with ThreadPoolExecutor() as pool:
            pool.submit(edit_meanwhile).result()
        return saying("Del modelo")(request)

    def edit_meanwhile():
        versions.edit(event, {"hero.subtitle": "A mano"}, {"primary": "#112233"})
        connection.close()

    provider.answers(slowly, about="hero")
    result = job_of(generate())["result"]
    draft = versions.draft_of(event)
    assert (subtitle(api, event), draft.theme["primary"]) == ("A mano", "#112233")
    assert draft.texts["story.text"] == "Palabras de story"
    assert result["kept"] == ["hero.subtitle"]


def test_the_later_request_wins_whichever_job_ends_last(
    api, event, writer, generate, modify, published, run_jobs
):
    writer.answers(changing(hero__subtitle="Corto"), about="changes")
    generate(), modify()
    published.reverse()
    run_jobs()
    assert subtitle(api, event) == "Corto"


def test_a_change_builds_on_an_earlier_one_that_ends_while_it_runs(
    api, event, provider, modify, job_of
):
    asked_before = timezone.now()

    def overtake(request):
        with ThreadPoolExecutor() as pool:
            pool.submit(finish_earlier).result()
        return changing(hero__subtitle="Corto")

    def finish_earlier():
        texts = {"hero.subtitle": "Con la abuela, por fin"}
        versions.accept(event.pk, versions.Proposal("modified", asked_before, texts))
        connection.close()

    provider.answers(overtake, about="changes")
    provider.answers(changing(hero__subtitle="Con la abuela"), about="changes")
    assert job_of(modify())["status"] == "completed"
    assert "Con la abuela, por fin" in provider.requests[-1].text
    assert subtitle(api, event) == "Con la abuela"


def test_modify_changes_only_what_was_asked_and_nothing_locked(
    event, writer, generate, modify, job_of
):
    job_of(generate())
    before = versions.draft_of(event).texts
    versions.set_locks(event, ["story"])
    writer.answers(changing(hero__subtitle="Con mi abuela", story__text="Otra"), about="changes")
    result = job_of(modify())["result"]
    assert versions.draft_of(event).texts == before | {"hero.subtitle": "Con mi abuela"}
    assert (result["changed"], result["kept"]) == (["hero.subtitle"], ["story.text"])


def test_a_change_that_may_be_invented_is_marked_too(event, provider, modify, job_of):
    provider.answers(changing(story__text="Cuota de $300"), about="changes", times=2)
    assert job_of(modify())["result"]["unconfirmed"] == ["$300"]


@pytest.mark.parametrize("settle", [{"confirm": ["at nine"]}, {"texts": {"hero.subtitle": "Hi"}}])
def test_a_suspect_phrase_waits_for_the_host(api, event, provider, generate, job_of, settle):
    provider.answers(saying("Music starts at nine"), about="hero", times=None)
    url = f"/api/events/{event.pk}"
    assert job_of(generate())["result"]["unconfirmed"] == ["at nine"]
    assert (len(provider.requests), api.post(f"{url}/publish").status_code) == (2, 409)
    api.patch(f"{url}/invitation", {"theme": {"template": "modern"}})
    assert api.get(f"{url}/invitation").json()["unconfirmed"] == ["at nine"]
    assert api.patch(f"{url}/invitation", settle).json()["unconfirmed"] == []
    assert api.post(f"{url}/publish").status_code == 200


def test_a_failed_repair_keeps_the_first_draft(api, client, event, provider, generate, job_of):
    provider.answers(saying("Ephesians 4:32"), about="hero").answers("No.", about="hero")
    assert job_of(generate())["result"]["unconfirmed"] == ["4:32"]
    assert api.post(f"/api/events/{event.pk}/publish", {"confirm": True}).status_code == 200
    assert "Ephesians 4:32" in client.get(f"/i/{event.code}").text


def test_the_story_may_name_the_real_date(event, provider, modify, job_of):
    story = f"Todo llega el 12 de junio de {NEXT_YEAR}."
    provider.answers(changing(story__text=story), about="changes")
    assert (job_of(modify())["result"]["unconfirmed"], len(provider.requests)) == ([], 1)


@pytest.mark.parametrize(
    ("texts", "reply"), [({}, "Nothing was changed"), ({"story__text": "Otra"}, "Left as it was")]
)
def test_no_change_is_reported_that_was_not_made(event, provider, modify, job_of, texts, reply):
    versions.set_locks(event, ["story"])
    provider.answers(changing(**texts), about="changes")
    assert job_of(modify())["result"]["reply"].startswith(reply)


def test_a_request_that_changed_nothing_leaves_nothing_to_publish(
    site, event, provider, modify, job_of
):
    versions.publish(event, versions.draft_of(event))
    provider.answers(changing(), about="changes")
    job_of(modify())
    assert "Publish changes" not in site.get(f"/events/{event.pk}").text
    versions.edit(event, {"story.text": "Otra"}, {})
    assert "Publish changes" in site.get(f"/events/{event.pk}").text


def test_a_photo_gives_colours_fonts_and_mood_for_one_unit(api, writer, from_design, job_of):
    writer.answers(STYLE, about="mood")
    result = job_of(from_design())["result"]
    theme = result["invitation"]["theme"]
    assert (theme["palette"]["accent"], theme["font_pair"]) == (GOLD, "romantic")
    assert result["vision_provider"] == "openai"
    assert "dreamy lace" in writer.requests[1].text
    assert (used(api), Photo.objects.count()) == (1, 0)


def test_a_retry_does_not_pay_for_the_look_again(api, provider, from_design, job_of, run_jobs):
    provider.answers(STYLE, about="mood").answers("No.", about="hero", times=2)
    job = job_of(from_design(fresh=True))
    provider.answers(saying("Ahora sí"), about="hero")
    api.post(f"/api/jobs/{job['id']}/retry")
    run_jobs()
    assert Job.objects.get().status == "completed"
    assert sum(bool(request.images) for request in provider.requests) == 1


def test_a_bad_file_uses_no_quota(api, writer, from_design):
    assert from_design(b"not a picture").json()["code"] == "not_an_image"
    assert (used(api), Job.objects.count()) == (0, 0)


def test_the_local_provider_needs_no_model_and_sends_nothing(api, writer, from_design, job_of):
    result = job_of(from_design(provider="local"))["result"]
    assert result["invitation"]["theme"]["palette"]["accent"] == GOLD
    assert result["invitation"]["sections"][0]["built_in"]
    assert (writer.requests, used(api)) == ([], 0)


def test_with_no_model_a_generation_is_refused(generate, modify, from_design):
    assert {post().json()["code"] for post in (generate, modify, from_design)} == {"no_provider"}


def test_an_event_deleted_meanwhile_fails_the_job_at_no_cost(api, event, writer, generate, job_of):
    accepted = generate()
    event.delete()
    assert (job_of(accepted)["error_code"], used(api)) == ("not_found", 0)


def test_another_users_event_is_not_found_before_the_body_is_checked(event, stranger):
    response = api_as(stranger).post("/api/ai-generation/generate", {"event_id": event.pk})
    assert response.status_code == 404
