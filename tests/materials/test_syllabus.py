import pytest

from apps.projects.syllabus import replace_syllabus


@pytest.fixture
def draft(api, project, provider):
    provider.answers({"subtopics": ["Halves", " ", "Quarters", "halves"]}, "subtopics", times=None)
    return lambda **body: api.post(f"/api/projects/{project.pk}/syllabus/draft", body)


def titles(project):
    return [subtopic.title for subtopic in project.subtopics.all()]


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
