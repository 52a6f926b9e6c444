"""The files were saved by pdfTeX, Chromium, pandoc, LibreOffice and python-pptx."""

import io
import zipfile
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st

from apps.core.errors import AppError
from apps.materials.extraction import read_for_model
from apps.materials.readers import documents, pdf
from apps.materials.readers.pages import with_pictures_judged
from apps.materials.splitting import pieces_of_page
from apps.vision import pdf_child
from tests.support.exports import zipped
from tests.support.pdfs import SCAN, pdf_of, typeset

FILES = Path(__file__).with_name("files")


def pages_of(path):
    path = str(path)
    if path.endswith(".pdf"):
        numbers = range(1, pdf_child.count(path) + 1)
        return with_pictures_judged([pdf.read_page(path, number) for number in numbers])
    return documents.read(path, "html" if path.endswith("html") else documents.kind_of(path))


def text_of(path):
    return "\n\n".join(page.text for page in pages_of(path))


@pytest.fixture(autouse=True)
def closed_pdfs():
    yield
    pdf_child._document.cache_clear()


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (path := tmp_path / name).write_bytes(content)
        return path

    return save


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("accents.pdf", ["célula", "fotosíntesis", "El río crece en otoño"]),
        ("symbols.pdf", ["10³ cubic", "2⁸ values", "V ≠ 0"]),
        ("powers.pdf", ["10⁵ Pa", "3 × 10⁸ m/s", "2³ + 5².", "x² − 4"]),
        ("tex.pdf", ["Ángulo, Übung, garçon", "H₂O", "x₁²+aₙ₊₁", "x^(1.5), 2^(3²)", "a ∉ B"]),
        ("tex.pdf", ["¹⁴C", "90°", "Half is 1/2 of it", "x = (a + b)/(2c)", "Year\n1990\nSome"]),
    ],
)
def test_a_pdf_means_what_it_shows(name, phrases):
    text = text_of(FILES / name)
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_only_pages_with_built_up_formulas_are_unreliable():
    """Page 1 has scripts and accents, and page 6 has tables and underlined words."""
    assert [page.number for page in pages_of(FILES / "tex.pdf") if page.unreliable] == [
        2,
        3,
        4,
        5,
        7,
    ]


def test_a_stamp_or_a_heading_does_not_make_a_picture_read(saved):
    stamp = "Scanned with an app. For use in class only. Do not copy or pass on. Page %d of 3."
    scans = saved("scan.pdf", pdf_of(*(SCAN + b" " + typeset(stamp % n) for n in range(3))))
    pages = [*pages_of(scans), *pages_of(FILES / "pasted-picture.pdf")]
    assert [page.mostly_pictures for page in pages] == [True] * 4


def test_a_background_on_every_slide_is_no_content(saved):
    slides = saved(
        "deck.pdf", pdf_of(*(SCAN + b" " + typeset(w) for w in ("Ox", "Hen", "Bee")), "")
    )
    assert [page.mostly_pictures for page in pages_of(slides)] == [False] * 4


@pytest.mark.parametrize(
    "name", ["pandoc.docx", "pandoc.pptx", "pandoc.epub", "pandoc.html", "libreoffice.odt"]
)
def test_a_document_keeps_its_equations_and_tables(name):
    text = text_of(FILES / name)
    assert "Compute 2³ + 5² and H₂O" in text
    assert r"\sqrt{b^" in text
    assert "| Planet | Mass (10²⁴ kg) |\n| --- | --- |\n| Earth | 5.97 |" in text
    assert r"| Mars | $\frac{1}{9}$" in text
    assert r"\$5 and \$10" in text


def test_words_symbols_and_special_hyphens_are_kept(saved):
    runs = (
        '<w:r><w:sym w:font="Symbol" w:char="F070"/></w:r>'
        '<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>a</w:t></w:r>'
        '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:noBreakHyphen/><w:t>3</w:t></w:r>'
    )
    with zipfile.ZipFile(FILES / "pandoc.docx") as package:
        parts = {name: package.read(name) for name in package.namelist()}
    body = parts["word/document.xml"].decode().replace("<w:body>", f"<w:body><w:p>{runs}</w:p>")
    assert text_of(saved("a.docx", zipped(parts | {"word/document.xml": body}))).startswith("πα⁻³")


@pytest.mark.parametrize("name", ["slides.pptx", "slides.odp"])
def test_a_slide_is_a_page_with_its_notes(name):
    """The second is empty, and the last two were swapped after they were made."""
    first, empty, picture, chart, last = pages_of(FILES / name)
    assert first.text == "## One\n\n- 10⁵\n\n> Note one"
    assert (empty.text, picture.mostly_pictures, last.text) == ("", True, "No title four")
    assert "| b | 2 |" in chart.text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<meta charset=windows-1252><nav>Menu</nav><p>Año<script>x</script>".encode("cp1252"),
            "Año",
        ),
        (b"<style>.c{vertical-align:super}</style>x<span class=c>2</span>", "x²"),
        (rb"<p>So \(a &lt; b_1\).", "So $a < b_1$."),
        (b"<p>See <img src='f/eq1.gif'>", "See [🖼: eq1.gif]"),
        (
            b"<span class=katex><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"
            b"<span class=katex-html>21</span></span>",
            r"$\frac{1}{2}$",
        ),
        (
            b"Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Type: text/html\r\n"
            b"Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>A=C3=B1o</p>\r\n--B--",
            "Año",
        ),
    ],
)
def test_a_saved_page_gives_its_content(saved, html, text):
    assert text_of(saved("page.html", html)) == text


@given(st.lists(st.text("ab. ", min_size=1, max_size=300), min_size=1, max_size=30))
def test_a_table_that_is_split_keeps_its_header_and_its_rows(cells):
    head, rows = "| No. | Text |\n|---|---|", [f"| {n} | {cell} |" for n, cell in enumerate(cells)]
    pieces = [piece.text for piece in pieces_of_page(1, "\n".join([head, *rows]))]
    assert all(piece.startswith(head) for piece in pieces)
    assert [row for piece in pieces for row in piece.splitlines()[2:]] == rows


def test_a_formula_is_not_split():
    formula = "$$" + "a + b. " * 60 + "c$$"
    assert any(
        formula in p.text for p in pieces_of_page(1, f"{'word ' * 130}{formula}{' w' * 200}")
    )


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", "")
        package.infolist()[0].file_size = 1024**3
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bomb(), "unpacks to more"),
        (zipped({"notes.txt": "Hello"}), "saved as PDF"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (pdf_of(*["Page"] * 11), "more than 10 pages"),
    ],
    ids=["bomb", "zip", "locked", "long"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(AppError, match=cause):
        read_for_model(ContentFile(content, "file"))


def test_a_short_file_is_read_for_a_model_with_the_pages_that_need_eyes():
    text, pictures = read_for_model(ContentFile(pdf_of("Add 2 and 3.", SCAN), "Homework.pdf"))
    assert (text, [picture[:2] for picture in pictures]) == ("Add 2 and 3.", [b"\xff\xd8"])
