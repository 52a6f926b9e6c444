import pytest

from apps.core.choices import Method
from apps.prompts.editing import put_in_force


def test_the_matrix_has_every_method_step_and_language(api):
    matrix = api.get("/api/prompts").json()
    assert list(matrix) == Method.values
    for steps in matrix.values():
        assert list(steps) == list("1234567")
        assert all(list(cell) == ["en", "es", "de"] for cell in steps.values())


def test_one_language_comes_with_its_overrides(api, staff):
    put_in_force("cell.inductive.4.de", "Lass vergleichen.", staff)
    matrix = api.get("/api/prompts?lang=de").json()
    assert matrix["inductive"]["4"] == {"de": "Lass vergleichen."}


def test_an_empty_language_means_all(api):
    assert api.get("/api/prompts?lang=").json() == api.get("/api/prompts").json()


@pytest.mark.parametrize("lang", ["fr", "en,es", "%00"])
def test_an_unknown_language_is_refused_with_the_known_ones(api, lang):
    response = api.get(f"/api/prompts?lang={lang}")
    assert response.status_code == 400
    assert "en, es, de" in response.json()["detail"]


def test_the_matrix_needs_a_login(db, client):
    assert client.get("/api/prompts").status_code == 401
