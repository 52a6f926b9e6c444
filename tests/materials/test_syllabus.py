import pytest
from django.core.files.base import ContentFile

from apps.materials.intake import add_material
from apps.materials.syllabus import running_draft
from apps.projects.syllabus import listed, replace_syllabus
from tests.support.pdfs import SCAN, pdf_of


@pytest.fixture
def draft(api, project, provider):
    provider.answers({"subtopics": ["Halves", " ", "Quarters", "halves"]}, "subtopics", times=None)
    return lambda **body: api.post(f"/api/projects/{project.pk}/syllabus/draft", body)


def titles(project):
    return [subtopic.title for subtopic in listed(project.pk)]


def test_a_syllabus_is_drafted_from_the_goal(site, project, draft, provider, run_jobs):
    job_page = site.post(f"/projects/{project.pk}/syllabus/draft", {"source": "goal"}).url
    run_jobs()
    assert site.get(job_page).url == f"/projects/{project.pk}/syllabus"
    assert titles(project) == ["Halves", "Quarters"]
    assert "Pass the exam" in provider.requests[0].messages[0]["content"]


def test_a_draft_from_a_long_book_sees_its_end_too(draft, add_file, provider, run_jobs):
    assert draft(source="materials").data["code"] == "no_materials"
    add_file("Book.md", "".join(f"# Chapter {n // 20}\n{'words ' * 100}\n" for n in range(600)))
    draft(source="materials")
    run_jobs()
    assert "Chapter 29" in provider.requests[0].text
    assert len(provider.requests[0].text) < 30_000


def test_a_syllabus_is_replaced_only_on_request(project, draft, run_jobs):
    replace_syllabus(project, ["Mine"])
    assert draft().status_code == 409
    draft(replace=True)
    run_jobs()
    assert titles(project) == ["Halves", "Quarters"]


def test_an_edit_made_while_the_model_works_is_kept(project, draft, run_jobs):
    draft()
    replace_syllabus(project, ["Mine"])
    run_jobs()
    assert titles(project) == ["Mine", "Halves", "Quarters"]


def test_a_draft_waits_for_a_material_that_is_being_read(
    project, draft, provider, run_jobs, stored_files
):
    provider.replies("Osmosis moves water.")
    add_material(project, ContentFile(pdf_of(SCAN), "Scan.pdf"))
    assert draft(source="materials").data["job_id"] == running_draft(project).pk
    run_jobs()
    assert "Osmosis" in provider.requests[-1].text
    assert (titles(project), running_draft(project)) == (["Halves", "Quarters"], None)
