import pytest

from apps.providers.models import Connection
from tests.support.invitations import GOLD, STYLE, card, upload


@pytest.fixture
def analyze(api):
    def post(**more):
        return api.post("/api/vision/analyze", {"file": upload(card()), **more}, "multipart")

    return post


def used(api):
    return api.get("/api/ai-generation/quota").json()["daily_used"]


def test_with_no_model_the_analysis_is_local_and_free(analyze, api):
    assert analyze().json()["provider"] == "local"
    assert used(api) == 0


def test_a_model_reads_the_style_but_the_colours_are_measured(analyze, api, provider):
    provider.answers(STYLE | {"palette": {"accent": "#00ff00"}}, about="mood")
    found = analyze().json()
    assert (found["provider"], found["design"]["mood"]) == ("openai", "dreamy lace")
    assert found["fonts"]["heading"] == "Cormorant Garamond"
    assert found["palette"]["accent"] == GOLD
    assert len(provider.requests[0].images) == 1
    assert used(api) == 1


def test_auto_moves_on_from_openai_to_claude_to_local(analyze, api, vendors):
    vendors.connect("openai").answers("I see a card.", about="mood", times=None)
    vendors.connect("claude").answers(STYLE, about="mood")
    assert analyze().json()["provider"] == "claude"
    vendors.connect("claude").fails(failure="bad_key")
    again = api.post("/api/vision/analyze", {"file": upload(card(navy=False))}, "multipart")
    assert again.json()["provider"] == "local"
    assert used(api) == 1


def test_a_named_provider_never_falls_back(analyze, vendors):
    vendors.connect("openai").fails(failure="bad_key")
    claude = vendors.connect("claude")
    assert analyze(provider="openai").status_code >= 400
    assert not claude.requests


def test_the_order_is_a_setting(analyze, provider, settings):
    settings.VISION_ORDER = ["local", "openai"]
    assert analyze().json()["provider"] == "local"
    assert not provider.requests


def test_whoever_chose_the_local_model_has_no_photo_sent_to_a_cloud(analyze, provider, user):
    Connection.objects.create(user=user, provider="local", chosen=True)
    assert analyze().json()["provider"] == "local"
    assert analyze(provider="openai").json()["code"] == "no_provider"
    assert not provider.requests
