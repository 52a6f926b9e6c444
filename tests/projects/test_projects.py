import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.projects.models import Project
from apps.projects.profile import weights_from
from apps.projects.syllabus import mark_covered


def test_a_topic_alone_starts_a_lesson_in_the_pages_language(site):
    started = site.post("/", {"topic": "Fracciones"}, headers={"Accept-Language": "es-MX"})
    assert started.url.startswith("/sessions/") and Project.objects.get().lang == "es"


def test_a_project_is_edited_and_deleted_through_its_pages(site, project):
    form = {"topic": "French", "lang": "de", "learning_language": "fr", "target_date": "2027-06-01"}
    site.post(f"/projects/{project.pk}/edit", form)
    assert Project.objects.get().is_language
    site.post(f"/projects/{project.pk}/delete")
    assert not Project.objects.exists()


def test_editing_the_syllabus_keeps_what_was_covered(api, site, project):
    url = f"/api/projects/{project.pk}/syllabus"
    api.put(url, {"titles": ["Halves", "Thirds"]})
    mark_covered(project.pk, "thirds")
    site.post(url.removeprefix("/api"), {"titles": "Thirds\r\n\r\n  Quarters \r\nTHIRDS"})
    shown = [(s["title"], bool(s["covered_at"])) for s in api.get(url).json()["subtopics"]]
    assert shown == [("Thirds", True), ("Quarters", False)]
    assert api.put(url, {"titles": ["x" * 201]}).status_code == 400
    assert project.subtopics.count() == 2


def test_the_questionnaire_has_twelve_questions(site, api):
    assert site.get("/questionnaire").text.count("<fieldset") == 12
    site.post("/questionnaire", {f"q{n}": 5 if n in (4, 7) else 2 for n in range(12)})
    assert api.get("/api/profile").json()["first_method"] == "contextual"


@given(st.lists(st.integers(1, 5), min_size=12, max_size=12))
def test_the_six_weights_add_up_to_one(answers):
    weights = weights_from(answers)
    assert len(weights) == 6 and sum(weights.values()) == pytest.approx(1, abs=0.01)
