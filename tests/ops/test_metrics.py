import pytest
from prometheus_client.parser import text_string_to_metric_families

from apps.ops import request_counts
from tests.fixtures.learning import eventually, verdict

SCRAPER = {"Authorization": "Bearer scraper"}


def test_there_are_no_metrics_until_a_token_is_set(client, db):
    for headers in ({}, {"Authorization": "Bearer "}):
        assert client.get("/metrics", headers=headers).status_code == 404


@pytest.mark.parametrize("given", ["", "Bearer ", "Bearer scrape", "Basic scraper", "Bearer ñ"])
def test_only_the_token_opens_them(client, settings, given):
    settings.METRICS_TOKEN = "scraper"
    assert client.get("/metrics", headers={"Authorization": given}).status_code == 401


def test_they_agree_with_the_requests_and_the_ledger(learner, provider, settings):
    def total(name, **labels):
        text = learner.http.get("/metrics", headers=SCRAPER).text
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    settings.METRICS_TOKEN = "scraper"
    request_counts._counts.clear()
    provider.answers(verdict())
    learner.send("Hello")

    route = "/api/sessions/<int:session_id>/message"
    assert eventually(lambda: total("peldano_http_requests_total", route=route, status="200")) == 1
    assert total("peldano_http_request_seconds_count", route=route) == 1
    assert total("peldano_model_calls_total", provider="openai") == 2
    spent = sum(row["cost_usd"] for row in learner.ledger())
    assert total("peldano_model_cost_dollars_total") == pytest.approx(spent)
    assert spent > 0
