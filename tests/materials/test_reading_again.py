from pathlib import Path

from apps.materials.models import Document
from apps.materials.retrieval import as_prompt_data, passages_for
from apps.materials.search import search, searchable
from tests.support.pdfs import pdf_of

FILES = Path(__file__).with_name("files")
FRACTION = (
    b"BT /F 11 Tf 60 700 Td (Take) Tj 32 7 Td (1) Tj 0 -15 Td (2) Tj 12 8 Td (of it.) Tj ET "
    b"91 703 8 0.4 re f"
)


def given(project, message):
    return as_prompt_data(passages_for(searchable(project.pk), "en", "", "", message))


def test_without_a_vision_model_formulas_are_called_unreliable(site, project, add_file):
    add_file("Sheet.pdf", pdf_of(FRACTION))
    [passage] = given(project, "page 1")
    assert (passage["text"], "unreliable" in passage["warning"]) == ("Take 1/2 of it.", True)
    assert "Page 1 has formulas" in site.get(f"/projects/{project.pk}/materials").text


def test_a_model_reads_a_page_with_formulas(project, add_file, provider):
    provider.replies(r"Take $\frac12$ of it.")
    add_file("Sheet.pdf", pdf_of(FRACTION, "Plain words."))
    [passage] = given(project, "page 1")
    assert (passage["text"], "warning" in passage) == (r"Take $\frac12$ of it.", False)
    assert len(provider.requests) == 1


def test_a_slides_picture_is_read_beside_its_text(site, add_file, provider):
    provider.replies("Solve 2x = 6")
    deck = add_file("Deck.pptx", (FILES / "pandoc.pptx").read_bytes())
    assert [p.text[:12] for p in deck.passages.filter(page=3)] == ["## Exercises", "Solve 2x = 6"]
    assert site.get(f"/materials/{deck.pk}/pages/3/picture").content[:2] == b"\xff\xd8"


def test_any_page_is_read_again_and_its_citations_still_open(
    api, site, project, add_file, provider, run_jobs
):
    book = add_file("Book.pdf", pdf_of("Garbled words.", "Other words."))
    cited, other = book.passages.all()
    provider.replies("Clear words.")
    assert api.post(f"/api/materials/{book.pk}/read", {"pages": [3]}).status_code == 400
    assert api.post(f"/api/materials/{book.pk}/read", {"pages": [1]}).status_code == 202
    run_jobs()
    assert (book.text(), book.passages.last()) == ("Clear words.\n\nOther words.", other)
    assert (search(project, "garbled"), len(search(project, "clear"))) == ([], 1)
    shown = site.get(cited.get_absolute_url()).text
    assert "<mark>Garbled words.</mark>" in shown
    assert "Clear words." in shown


def test_a_pdf_of_an_earlier_release_is_read_again_with_no_model(site, project, add_file, run_jobs):
    book = add_file("Powers.pdf", (FILES / "powers.pdf").read_bytes())
    Document.objects.update(reader_version=1)
    book.passages.update(text="Compute 23 + 52.")
    cited = book.passages.get()
    assert "unreliable" in given(project, "page 1")[0]["warning"]
    assert "Read again" in site.get(f"/projects/{project.pk}/materials").text
    site.post(f"/materials/{book.pk}/read")
    run_jobs()
    [passage] = given(project, "page 1")
    assert ("2³ + 5²" in passage["text"], "warning" in passage) == (True, False)
    assert "<mark>Compute 23 + 52.</mark>" in site.get(cited.get_absolute_url()).text
