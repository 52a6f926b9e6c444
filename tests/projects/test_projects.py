import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from apps.projects.models import Project
from apps.projects.profile import weights_from
from apps.projects.syllabus import listed


def test_a_topic_alone_starts_a_lesson_in_the_pages_language(site):
    started = site.post("/", {"topic": "Fracciones"}, headers={"Accept-Language": "es-MX"})
    assert started.url.startswith("/sessions/") and Project.objects.get().lang == "es"


def test_a_project_is_edited_and_deleted_through_its_pages(site, project):
    form = {"topic": "French", "lang": "de", "learning_language": "fr", "target_date": "2027-06-01"}
    site.post(f"/projects/{project.pk}/edit", form)
    assert Project.objects.get().is_language
    site.post(f"/projects/{project.pk}/delete")
    assert not Project.objects.exists()


def test_a_subtopic_keeps_its_work_out_of_the_syllabus_and_back_in(api, project):
    url = f"/api/projects/{project.pk}/syllabus"
    _halves, thirds = api.put(url, {"titles": ["Halves", "Thirds"]}).json()["subtopics"]
    project.subtopics.filter(title="Thirds").update(covered_at=timezone.now())
    assert api.put(url, {"titles": []}).json()["subtopics"] == []
    shown = api.put(url, {"titles": ["THIRDS", "", " Quarters ", "thirds"]}).json()["subtopics"]
    assert [(s["title"], bool(s["covered_at"])) for s in shown] == [
        ("THIRDS", True),
        ("Quarters", False),
    ]
    assert shown[0]["id"] == thirds["id"]
    assert api.put(url, {"titles": ["x" * 201]}).status_code == 400
    assert project.subtopics.count() == 2


def test_rows_are_added_renamed_moved_and_removed_in_the_page(site, project):
    site.post(f"/projects/{project.pk}/syllabus", {"titles": "A\r\n\r\nB\r\nC\r\na"})
    a, b, c = (f"/subtopics/{row.pk}" for row in listed(project.pk))
    site.post(c, {"title": "Sea", "position": 1})
    site.post(a, {"remove": ""})
    assert site.post(b, {"title": "sea"}).status_code == 409
    assert [row.title for row in listed(project.pk)] == ["Sea", "B"]


def test_the_questionnaire_has_twelve_questions(site, api):
    assert site.get("/questionnaire").text.count("<fieldset") == 12
    site.post("/questionnaire", {f"q{n}": 5 if n in (4, 7) else 2 for n in range(12)})
    assert api.get("/api/profile").json()["first_method"] == "contextual"


@given(st.lists(st.integers(1, 5), min_size=12, max_size=12))
def test_the_six_weights_add_up_to_one(answers):
    weights = weights_from(answers)
    assert len(weights) == 6 and sum(weights.values()) == pytest.approx(1, abs=0.01)
