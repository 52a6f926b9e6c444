import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from apps.jobs.models import Job
from apps.materials import reading
from apps.materials.models import Material, Passage, Term
from apps.materials.personal import personal_data
from apps.materials.search import search
from apps.materials.splitting import MAX_LENGTH, pieces_of_text, spans
from apps.quotas.models import Plan
from tests.fixtures.people import api_as, site_as
from tests.support.pdfs import SCAN, pdf_of

CELLS = "Mitochondria turn sugar into energy that the cell can use."


def photo():
    exif = Image.Exif()
    exif[0x010F] = "Camera maker"
    Image.new("RGB", (80, 60), "ivory").save(file := io.BytesIO(), "JPEG", exif=exif)
    return file.getvalue()


def used(api):
    return api.get("/api/ai-generation/quota").data["daily_used"]


def pages(material):
    return [(passage.page, passage.text) for passage in material.passages.all()]


@given(st.text("ab .\n", max_size=400), st.integers(8, 60))
def test_spans_are_short_and_lose_nothing(text, longest):
    parts = [text[start:end] for start, end in spans(text, longest)]
    assert "".join(parts) == text
    assert max(map(len, parts)) <= longest


def test_markdown_is_cut_at_headings_and_code_stays_code():
    code = "```python\n# not a heading\n" + "total = total + 1\n" * 100 + "```"
    first, *rest = pieces_of_text(f"# Book\n\n## Cells\n\n{CELLS}\n\n## Loops\n\n{code}")
    assert (first.heading, first.text) == ("Cells", f"# Book\n\n## Cells\n\n{CELLS}")
    assert len(rest) > 1
    assert all(piece.heading == "Loops" and "```" in piece.text for piece in rest)


def test_passages_know_their_page(add_file):
    material = add_file(
        "Biology.pdf", pdf_of("The first page, on the origin of life.", f"{CELLS} " * 40)
    )
    assert (material.title, material.document.page_count, material.document.pages_without_text) == (
        "Biology",
        2,
        [],
    )
    assert [page for page, _text in pages(material)] == [1, 2, 2, 2]
    assert all(text.endswith(".") and len(text) <= MAX_LENGTH for _page, text in pages(material))
    assert material.text().count("Mitochondria") == 40


def test_text_reads_the_same_with_a_bom_and_crlf(add_file):
    material = add_file("notes.TXT", "\ufeffUno\r\ndós\fTres")
    assert pages(material) == [(1, "Uno\ndós"), (2, "Tres")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.pdf", pdf_of(CELLS)[:60], "damaged"),
        ("long.pdf", pdf_of(*[""] * 2001), "2,000"),
        ("old.txt", "Ableitung prüfen".encode("cp1252"), "UTF-8"),
        ("wide.txt", "Notes".encode("utf-16"), "UTF-8"),
        ("blank.md", b" \n", "no text"),
        ("essay.docx", b"PK\x03\x04\x14\0\0\0", "damaged"),
        ("essay.rtf", b"{\\rtf1 Cells}", "saved as PDF"),
        ("cut.jpg", photo()[:200], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_at_once(api, project, stored_files, name, content, cause):
    sent = {"file": SimpleUploadedFile(name, content)}
    refused = api.post(f"/api/projects/{project.pk}/materials", sent, format="multipart")
    assert cause in refused.data["detail"]
    assert (Material.objects.count(), stored_files()) == (0, [])


def test_the_same_file_is_not_added_twice(api, project, add_file, stored_files):
    add_file("notes.md", CELLS)
    again = api.post(f"/api/projects/{project.pk}/materials", {"text": CELLS})
    assert (again.status_code, len(stored_files())) == (409, 1)


def test_without_a_vision_model_the_unread_pages_are_named(site, project, add_file):
    material = add_file("Book.pdf", pdf_of(SCAN, CELLS, SCAN, SCAN, SCAN))
    assert pages(material) == [(2, CELLS)]
    shown = site.get(f"/projects/{project.pk}/materials").text
    assert "Pages 1, 3–5 have no text" in shown
    assert "a model that can see" in shown


def test_scanned_pages_are_read_for_one_unit(api, project, add_file, provider):
    provider.replies("Osmosis moves water.").replies("NO_TEXT")
    material = add_file("Book.pdf", pdf_of(SCAN, CELLS, "", SCAN))
    assert pages(material) == [(1, "Osmosis moves water."), (2, CELLS)]
    assert [len(request.images) for request in provider.requests] == [1, 1]
    assert (material.document.pages_without_text, used(api)) == ([], 1)
    assert search(project, "osmosis")[0].page == 1


@pytest.mark.parametrize("name", ["gemini", "compatible"])
def test_any_connected_provider_reads_a_photo_unless_the_operator_chose(
    add_file, vendors, settings, name
):
    script = vendors.connect(name).replies("Osmosis moves water.")
    assert pages(add_file("IMG_1.jpeg", photo())) == [(1, "Osmosis moves water.")]
    settings.VISION_ORDER_IS_SET = True
    assert add_file("Book.pdf", pdf_of(SCAN)).document.pages_without_text == [1]
    assert [len(request.images) for request in script.requests] == [1]


def test_a_page_past_its_limit_is_refused_by_number(add_file, monkeypatch):
    monkeypatch.setattr("apps.vision.pdf.SECONDS_A_PAGE", 0.3)
    lines = b"BT /F 1 Tf 1 TL " + b"(Again and again) ' " * 1_000_000
    material = add_file("Book.pdf", pdf_of(CELLS, lines))
    assert (material.job.error_code, pages(material)) == ("page_too_complex", [])
    assert "Page 2 " in material.job.error


def test_a_pdf_with_text_goes_to_no_model(api, add_file, provider):
    add_file("Book.pdf", pdf_of(CELLS))
    assert (provider.requests, used(api)) == ([], 0)


def test_a_photo_is_read_and_stored_without_its_metadata(add_file, provider):
    provider.replies("# Worksheet\n1. 3/4 + 1/8 = ____")
    material = add_file("IMG_1.jpeg", photo())
    assert pages(material) == [(1, "# Worksheet\n1. 3/4 + 1/8 = ____")]
    with material.document.open() as file:
        assert b"Camera maker" not in file.read()


def test_only_the_pages_that_failed_are_read_again(api, add_file, provider, run_jobs):
    provider.replies("Page one.").replies("Page tw", finish="length").replies("Page two.")
    material = add_file("Book.pdf", pdf_of(SCAN, SCAN))
    first = material.passages.get()
    assert material.document.pages_without_text == [2]
    assert api.post(f"/api/materials/{material.pk}/read").status_code == 202
    run_jobs()
    assert pages(material) == [(1, "Page one."), (2, "Page two.")]
    assert (material.passages.first(), len(provider.requests)) == (first, 3)
    assert api.post(f"/api/materials/{material.pk}/read").status_code == 409


def test_a_long_scan_waits_for_consent(site, project, add_file, provider, monkeypatch):
    monkeypatch.setattr(reading, "MAX_SCANS_UNASKED", 1)
    add_file("Book.pdf", pdf_of(SCAN, SCAN))
    assert provider.requests == []
    assert "estimated cost: " in site.get(f"/projects/{project.pk}/materials").text


def test_over_quota_the_text_is_still_used(add_file, provider):
    Plan.objects.update(daily_generations=0)
    material = add_file("Book.pdf", pdf_of(CELLS, SCAN))
    assert (material.document.passage_count, material.document.pages_without_text) == (1, [2])
    assert "generations" in material.problem
    assert provider.requests == []


def test_a_deleted_project_takes_its_materials(user, project, add_file, stored_files):
    material = add_file("notes.md", CELLS)
    assert dict(personal_data(user))[f"materials/{material.pk}.md"] == material.file
    project.delete()
    assert [model.objects.count() for model in (Passage, Term, Job)] == [0, 0, 0]
    assert stored_files() == []


def test_nobody_else_reaches_a_material(project, add_file, stranger):
    material = add_file("Book.pdf", pdf_of(CELLS)).pk
    api, site = api_as(stranger), site_as(stranger)
    paths = ("pages/1", "pages/1/picture", "download")
    answers = [
        *(site.get(f"/materials/{material}/{path}") for path in paths),
        *(site.post(f"/materials/{material}/{path}") for path in ("read", "delete")),
        *(api.get(f"/api/materials/{material}{path}") for path in ("", "/passages")),
        *(api.get(f"/api/projects/{project.pk}/{path}") for path in ("materials", "passages")),
        api.post(f"/api/projects/{project.pk}/syllabus/draft"),
        site.post(f"/projects/{project.pk}/materials/upload"),
    ]
    assert {answer.status_code for answer in answers} == {404}
