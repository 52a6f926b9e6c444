"""What connecting a model tests, offers and asks for."""

import pytest

from apps.generations.models import Price
from apps.providers.routes import routes_for
from tests.fixtures.people import api_as, site_as
from tests.support.ollama import Installed


@pytest.fixture
def server(vendors):
    return {"way": "server", "address": vendors.url_for("compatible"), "model": "llama3"}


def test_save_and_test_keeps_the_working_key_when_the_new_one_is_refused(user, site, api, vendors):
    script = vendors.connect("openai", key="")
    site.post("/settings/models/openai/save", {"key": "sk-good", "test": ""})
    script.fails(failure="bad_key")
    page = site.post("/settings/models/openai/save", {"key": "sk-typo", "test": ""}).text
    assert "did not accept the key" in page and "Nothing was changed" in page
    assert "Not working" not in page
    assert api.patch("/api/providers/openai", {"api_key": "sk-x", "test": True}).status_code == 400
    assert routes_for(user)[0].api_key == "sk-good"


def test_a_key_that_stopped_working_is_not_shown_as_connected(site, provider):
    provider.fails(failure="bad_key", times=1)
    assert "Not working" in site.post("/settings/models/openai/test", follow=True).text
    assert "Not working" not in site.post("/settings/models/openai/test", follow=True).text


def test_a_model_that_only_greets_fails_the_test(api, provider):
    provider.answers("Hello there!", about="ok")
    assert api.post("/api/providers/openai/test").json()["code"] == "no_structured_answers"


def test_connecting_an_unpriced_model_asks_staff_for_its_price(superuser, site, api, server):
    admin = site_as(superuser)
    assert "Save the price" in admin.post("/welcome", server | {"key": "k"}, follow=True).text
    assert "Ask the staff to enter its price" in site.get("/settings/models").text
    assert api.put("/api/providers/compatible/price", {"input": 0, "output": 0}).status_code == 403
    admin.post("/settings/models/compatible/price", {"input": "0.2", "output": "1"})
    assert Price.objects.get().model == "compatible/llama3"
    assert api.get("/api/providers/compatible").json()["price_source"] == "staff"


def test_the_first_run_page_offers_ollamas_models(superuser, site, vendors, server, monkeypatch):
    admin, option = site_as(superuser), '<option value="qwen3:8b">'
    assert "No Ollama answers there" in admin.post("/welcome", server | {"model": ""}).text
    vendors.scripts["compatible"].ollama = Installed()
    assert option in admin.post("/welcome", server | {"model": ""}).text
    listed = api_as(superuser).post("/api/providers/compatible/models", server).json()
    assert listed["models"] == ["llama3:latest", "qwen3:8b"]

    monkeypatch.setattr("apps.providers.ollama.local_address", lambda: server["address"])
    assert option in admin.get("/welcome").text and option not in site.get("/welcome").text
    assert admin.post("/welcome", server | {"model": "qwen3:8b"}).url == "/"
