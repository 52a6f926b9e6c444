"""The first-run page, the model settings and their API."""

import threading

import pytest

from apps.generations.models import Generation, Price
from apps.jobs.models import Job
from apps.providers.local.files import DEFAULT
from apps.providers.models import Connection, ListedModel
from apps.providers.routes import routes_for
from tests.fixtures.browser import assert_accessible
from tests.fixtures.people import api_as, site_as
from tests.support.hub import MEGABYTE

KEY = "sk-very-secret"


@pytest.fixture(autouse=True)
def scripts(vendors):
    """Every cloud provider has the fake server's address, and no key yet."""
    return {name: vendors.connect(name, key="") for name in ("openai", "anthropic", "gemini")}


def paste(user, key=KEY, provider="anthropic"):
    return site_as(user).post("/welcome", {"way": "key", "provider": provider, "key": key})


def test_the_first_key_is_tested_and_serves_the_organization(superuser, user, scripts):
    assert paste(superuser, f" {KEY}\n").url == "/"
    assert [asked.key for asked in scripts["anthropic"].requests] == [KEY, KEY]
    assert {row.purpose for row in Generation.objects.all()} == {"connection_test"}
    [route] = routes_for(user)
    assert (route.provider, route.api_key, route.metered) == ("anthropic", KEY, True)


def test_a_refused_key_is_neither_shown_nor_put_over_one_that_works(superuser, scripts):
    paste(superuser)
    scripts["anthropic"].fails(failure="bad_key")
    page = paste(superuser, "sk-mistyped").text
    assert "Anthropic did not accept the key" in page and "sk-mistyped" not in page
    assert routes_for(superuser)[0].api_key == KEY


def test_one_vendors_key_is_not_sent_to_another(superuser, scripts):
    assert "That key is from Anthropic" in paste(superuser, "sk-ant-123", "openai").text
    assert not scripts["openai"].requests


def test_the_provider_just_connected_is_the_one_in_use(superuser, user):
    paste(superuser, provider="openai")
    paste(superuser, provider="gemini")
    assert [route.provider for route in routes_for(user)] == ["gemini", "openai"]


def test_a_learners_key_serves_them_alone(user):
    assert "sends a key for Anthropic to 127.0.0.1." in site_as(user).get("/welcome").text
    paste(user)
    assert not routes_for(user)[0].metered
    assert Connection.objects.get().user == user


def test_a_superuser_gives_a_servers_address(superuser, stranger, vendors):
    form = {"way": "server", "address": vendors.url + "/wrong", "model": "llama3:8b"}
    page = site_as(superuser).post("/welcome", form).text
    assert "does not answer at this address" in page and "llama3:8b" in page
    form["address"] = vendors.url_for("compatible")
    assert site_as(superuser).post("/welcome", form).url == "/"
    assert routes_for(stranger)[0].model == "compatible/llama3:8b"
    assert vendors.url not in api_as(stranger).get("/api/providers").text


def test_a_made_up_key_unlocks_no_model_on_a_server_that_needs_none(superuser, make_user, vendors):
    server = {"address": vendors.url_for("compatible"), "model": "llama3"}
    api_as(superuser).put("/api/providers/compatible/address", server)
    owner = api_as(make_user("eve", is_owner=True))
    junk = {"api_key": "x", "model": "unlisted"}
    refused = owner.patch("/api/providers/compatible?scope=organization", junk)
    assert refused.json()["code"] == "model_not_listed"


def test_a_mended_server_can_be_tested_at_once(superuser, provider):
    api = api_as(superuser)
    provider.fails(status=504)
    for _ in range(4):
        assert api.post("/api/providers/openai/test").json()["code"] == "timeout"
    provider.recovers()
    assert api.post("/api/providers/openai/test").json()["ok"]


def test_a_member_changes_nothing_for_others(api, site, vendors):
    server = {"address": vendors.url_for("compatible"), "model": "llama3"}
    for response in (
        api.put("/api/providers/compatible/address", server),
        api.post("/api/providers/compatible/connect", server),
        api.patch("/api/providers/openai?scope=organization", {"api_key": KEY}),
        api.delete("/api/providers/openai/key?scope=organization"),
        api.put("/api/providers?scope=organization", {"provider": "auto"}),
        api.post("/api/providers/local/download"),
        site.post("/settings/models/compatible/address", server),
        site.post("/settings/models/openai/save?scope=organization", {"key": KEY}),
        site.post("/settings/models/local/download"),
        site.post("/welcome", {"way": "server", **server}),
    ):
        assert response.status_code == 403
    assert not Connection.objects.exists() and not Job.objects.exists()
    assert not vendors.scripts["compatible"].requests


def test_a_key_is_stored_tested_chosen_and_removed_through_the_api(api, site, monkeypatch):
    saved = api.patch("/api/providers/claude", {"api_key": KEY, "model": "claude-next"}).json()
    assert (saved["key_source"], saved["model"], saved["metered"]) == ("user", "claude-next", False)
    assert api.post("/api/providers/anthropic/test").json()["ok"]
    listing = api.put("/api/providers", {"provider": "claude"})
    assert (listing.json()["choice"], listing.json()["in_use"]) == ("anthropic", ["anthropic"])
    assert KEY not in listing.text + site.get("/settings/models").text
    with monkeypatch.context() as patch:
        patch.setenv("PELDANO_ANTHROPIC_API_KEY", "operator")
        seen = api.get("/api/providers/anthropic").json()
        assert (seen["key_source"], seen["stored_key"]) == ("environment", "overridden")
        assert seen["model"] == "claude-haiku-5-5"
    assert api.delete("/api/providers/anthropic/key").status_code == 204
    assert api.post("/api/providers/anthropic/test").json()["code"] == "no_provider"


@pytest.mark.parametrize(
    "body",
    [
        {"api_key": "two words"},
        {"api_key": "clé"},
        {"api_key": KEY, "model": "../files"},
        {"api_key": KEY, "model": "claude-haiku-5-5"},
        {"api_key": KEY, "model": "x" * 200},
        {"api_key": KEY, "scope": "organization"},
        [],
    ],
)
def test_bad_input_stores_nothing(api, body):
    assert api.patch("/api/providers/openai", body).status_code == 400
    assert not Connection.objects.exists()


def test_staff_list_a_model_and_members_may_choose_it_if_it_has_a_price(superuser, api, provider):
    admin = site_as(superuser)
    for model in ("gpt-4.1-mini", "gpt-priceless", "gpt-priceless", "no spaces"):
        admin.post("/admin/providers/listedmodel/add/", {"provider": "openai", "model": model})
    assert ListedModel.objects.count() == 1
    ListedModel.objects.create(provider="openai", model="gpt-priceless")
    assert api.get("/api/providers/openai").json()["listed_models"] == ["gpt-4.1-mini"]
    assert api.patch("/api/providers/openai", {"model": "gpt-priceless"}).status_code == 403
    chosen = api.patch("/api/providers/openai", {"model": "gpt-4.1-mini"}).json()
    assert (chosen["model"], chosen["model_source"]) == ("gpt-4.1-mini", "user")


def test_the_room_that_a_model_gets_to_reason_is_held_against_the_budget(api, vendors):
    script = vendors.connect("openai", model="gpt-next")
    Price.objects.create(model="gpt-next", input=0, output=20_000)  # 2 cents a token, of $25
    assert api.post("/api/providers/openai/test").json()["code"] == "budget_exceeded"
    assert not script.requests


def test_a_failed_download_goes_on_when_it_is_retried(superuser, hub, run_jobs):
    api = api_as(superuser)
    hub.breaks_at = 2 * MEGABYTE
    job = api.post("/api/providers/local/download").json()["job_id"]
    assert api.post("/api/providers/local/download").json()["job_id"] == job
    assert api.post("/api/providers/local/download", {"model": "tiny"}).status_code == 409
    run_jobs()
    assert api.get(f"/api/jobs/{job}").json()["error_code"] == "download_failed"
    hub.breaks_at = None
    api.post(f"/api/jobs/{job}/retry")
    run_jobs()
    assert api.get(f"/api/jobs/{job}").json()["result"] == {"model": "local/Qwen3-4B"}
    assert hub.starts.count(0) == 1 and DEFAULT.path.read_bytes() == hub.content


def test_the_download_shows_progress_and_survives_a_reload(
    open_browser, superuser, hub, worker, monkeypatch
):
    monkeypatch.setattr("apps.console.connections.downloads.REPORT_EVERY", 0)
    hub.breaks_at, hub.gate = 2 * MEGABYTE, threading.Event()
    page = open_browser(superuser, width=390)
    page.goto("/welcome")
    assert_accessible(page)
    page.get_by_text("Run a model on this computer").click()
    page.get_by_role("button", name="Download Qwen3-4B (2.5 GB)").click()
    page.get_by_text("50%").wait_for()
    page.reload()
    page.get_by_text("50%").wait_for()
    hub.gate.set()
    page.wait_for_url(lambda url: "welcome" not in url)
    assert routes_for(superuser)[0].is_local


def test_tiny_is_offered_when_the_default_cannot_be_had(
    open_browser, superuser, tiny_model, hub, worker
):
    hub.status = 403
    page = open_browser(superuser)
    page.goto("/welcome")
    page.get_by_text("Run a model on this computer").click()
    page.get_by_role("button", name="Download Qwen3-4B").click()
    page.get_by_text("Qwen3-4B could not be downloaded").wait_for()
    assert page.get_by_text("too small to teach").is_visible()
    page.get_by_role("button", name="Download tiny (270 MB)").click()
    page.wait_for_url(lambda url: "welcome" not in url)
    assert routes_for(superuser)[0].is_tiny


def test_a_learner_manages_their_own_key_in_the_page(open_browser, user, superuser, scripts):
    paste(superuser, "sk-of-the-class", "gemini")
    page = open_browser(user, width=390)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/settings/models")
    card = page.locator("#gemini")
    card.get_by_text("Gemini", exact=True).click()
    assert card.get_by_text("Your organization").is_visible()
    card.get_by_label("Model").fill("gemini-next")
    card.get_by_role("button", name="Save without testing").click()
    card.get_by_text("On a key that is not your own").wait_for()
    card.get_by_label("API key").fill(KEY)
    card.get_by_role("button", name="Save and test").click()
    page.get_by_text("It works: gemini-next answered.").wait_for()
    assert scripts["gemini"].requests[-1].key == KEY and KEY not in page.content()
    assert_accessible(page)
    card.get_by_role("button", name="Remove the key").click()
    page.get_by_text("The key is removed.").wait_for()
    assert routes_for(user)[0].api_key == "sk-of-the-class"
