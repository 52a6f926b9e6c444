import pytest
from django.core.files.base import ContentFile

from apps.accounts.models import User
from apps.materials.intake import add_material
from apps.materials.models import Document, Passage, Term
from apps.materials.search import search
from apps.materials.sharing import share_materials
from apps.projects.models import Project
from tests.fixtures.people import api_as
from tests.support.pdfs import SCAN, pdf_of

CELLS = "Mitochondria make energy."


@pytest.fixture
def classmates(user):
    def projects(count):
        names = (f"pupil{number}" for number in range(count))
        pupils = (User.objects.create(username=n, organization=user.organization) for n in names)
        return [Project.objects.create(owner=pupil, topic="Cells") for pupil in pupils]

    return projects


def test_a_file_is_stored_once_and_goes_with_its_last_user(add_file, classmates, stored_files):
    [theirs] = classmates(1)
    mine, same = add_file("Secret name.txt", CELLS), add_file("Cells.txt", CELLS, to=theirs)
    assert (len(stored_files()), Passage.objects.count()) == (1, 1)
    [found] = api_as(theirs.owner).get(f"/api/materials/{same.pk}/passages").data["results"]
    assert (same.title, found["material_id"]) == ("Cells", same.pk)
    assert found["url"].startswith(f"/materials/{same.pk}/")
    mine.owner.delete()
    assert (search(theirs, "energy")[0].text, len(stored_files())) == (CELLS, 1)
    theirs.delete()
    assert [model.objects.count() for model in (Document, Passage, Term)] == [0, 0, 0]
    assert stored_files() == []


def test_organizations_share_nothing(add_file, stranger, stored_files):
    add_file("Cells.txt", CELLS)
    add_file("Cells.txt", CELLS, to=Project.objects.create(owner=stranger, topic="Cells"))
    assert len(stored_files()) == 2


def test_uploads_at_once_pay_for_one_reading(classmates, provider, run_jobs, stored_files):
    provider.replies(CELLS)
    materials = [
        add_material(each, ContentFile(pdf_of(SCAN), "Scan.pdf")) for each in classmates(3)
    ]
    run_jobs()
    for material in materials:
        material.job.refresh_from_db()
        assert (material.job.result["passage_count"], material.text()) == (1, CELLS)
    assert len(provider.requests) == 1


def test_the_next_user_reads_a_file_that_the_first_deleted(classmates, run_jobs, stored_files):
    first, second = (add_material(p, ContentFile(CELLS.encode(), "a.txt")) for p in classmates(2))
    first.delete()
    run_jobs()
    assert second.text() == CELLS


def test_a_class_gets_materials_in_a_few_queries_and_keeps_them(
    project, add_file, classmates, django_assert_max_num_queries
):
    add_file("Cells.txt", CELLS)
    projects = classmates(100)
    with django_assert_max_num_queries(7):
        assert share_materials(project, projects) == 100
    assert share_materials(project, projects) == 0
    project.delete()
    assert search(projects[-1], "energy")[0].material.owner == projects[-1].owner
