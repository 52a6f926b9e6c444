import json

import pypdfium2
import pytest

from apps.projects.notes import add_notes
from apps.projects.syllabus import replace_syllabus
from apps.study.guide import document
from apps.study.guide.markup import as_html
from apps.study.guide.pdf import as_pdf

TYPST_CODE = '#read("/etc/hostname") #panic("run") ] $'


def text_of(pdf):
    pages = pypdfium2.PdfDocument(pdf)
    return " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pages)


def sections_asked_for(request):
    titles = json.loads(request.messages[0]["content"].splitlines()[1])["write_sections_on"]
    return {"sections": [{"title": title, "body": f"All about **{title}**."} for title in titles]}


def test_the_guide_explains_every_subtopic(api, site, project, provider, run_jobs):
    replace_syllabus(project, [f"Part {n}" for n in range(6)])
    provider.answers(sections_asked_for, about="sections", times=None)
    url = f"/api/projects/{project.pk}/guide"
    api.post(url)
    run_jobs()
    assert "## Part 5\n\nAll about **Part 5**." in api.get(f"{url}.md").text
    assert "All about Part 5." in text_of(api.get(f"{url}.pdf").content)
    assert "**Part 5**" in site.get(f"/projects/{project.pk}/practice/guide").text

    before = api.get(url).json()
    provider.answers({"sections": []}, about="sections", times=None)
    job = api.post(url).json()["job_id"]
    run_jobs()
    assert api.get(f"/api/jobs/{job}").json()["status"] == "failed"
    assert api.get(url).json() == before


def test_the_guide_names_no_files(api, project, make_card):
    make_card("Who is this? ![](cat.jpg)", "gato [sound:gato.mp3]")
    make_card("[sound:perro.mp3]", "perro")
    text = text_of(api.get(f"/api/projects/{project.pk}/guide.pdf").content)
    assert "[picture] → gato" in text and "[sound] → perro" in text
    assert ".jpg" not in text and ".mp3" not in text


def test_with_no_model_the_guide_holds_the_learners_words_as_text(api, project, make_card):
    project.topic = TYPST_CODE
    project.save()
    add_notes(project, "mistake", ["Writes 2*3*4 as <b>9</b>"], "session:1")
    make_card(TYPST_CODE, "¿Qué?")
    text = text_of(api.get(f"/api/projects/{project.pk}/guide.pdf").content)
    assert text.count(TYPST_CODE) == 2
    assert "Writes 2*3*4 as <b>9</b>" in text
    assert "¿Qué?" in text


@pytest.mark.parametrize(
    "body",
    [
        r"$f'(x) = \sqrt[3]{x_1^2} \le \vec{v} \overline{AB}$",
        r"$\binom{n}{k} \lim_{h \to 0} \text{ if }$",
        r"$$\begin{cases} a & b \\ c \end{cases} \begin{matrix}\end{matrix}$$",
        r"$${}^{14}_{6}C x^{} \left.\right|$$",
        r"$\underbrace{a}_{b} \overset{}{=} \not\in \mathcal{A}$ $\cancel{x} \nleqslant$",
        "$" + r"\frac{1}{" * 40 + "x" + "}" * 40 + "$",
        "> " * 15 + "| a |\n" + "> " * 15 + "|---|",
        "| a | b |\n|---|---|\n| $x$ | |\n\n999999999. x\n\n- \n  - a\n\n```\n```\n\n---\n#",
    ],
)
def test_any_markdown_becomes_a_pdf(body):
    assert text_of(as_pdf("Title", "", "de", [("One", f"{body}\n\nThe end")])).count("The end") == 1


def strokes_in(body):
    page = pypdfium2.PdfDocument(as_pdf("Title", "", "en", [("One", body)]))[0]
    return len(list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH])))


@pytest.mark.parametrize("command", ["overline", "underline", "cancel", "boxed"])
def test_a_mark_on_a_number_is_printed(command):
    assert strokes_in(rf"$0.\{command}{{142857}}$") == strokes_in("$0.142857$") + 1


@pytest.mark.parametrize("shape", ["$@$", "$$@$$", r"$$\frac{@}{2}$$"])
def test_a_long_formula_stays_on_the_page(shape):
    body = shape.replace("@", "+".join(f"x_{{{n}}}" for n in range(60)))
    page = pypdfium2.PdfDocument(as_pdf("Title", "", "en", [("One", body)]))[0]
    text = page.get_textpage()
    boxes = [text.get_charbox(at) for at in range(text.count_chars())]
    assert "59" in text.get_text_range()
    assert all(left > 50 and right < page.get_width() - 50 for left, _, right, _ in boxes)


@pytest.mark.parametrize(
    ("in_a_cell", "outside"),
    [
        (r"$P(A\|B)=P(B\|A)$", "$P(A|B)=P(B|A)$"),
        (r"$\|u\|\|f(v)\|$", r"$\|u\|\|f(v)\|$"),
        (r"$\|\|v\|\|$", r"$\|v\|$"),
        (r"`a \|\| b`", "`a || b`"),
    ],
)
def test_a_bar_escaped_for_a_table_is_printed_as_it_was_meant(in_a_cell, outside):
    meant = as_html(outside).strip().removeprefix("<p>").removesuffix("</p>")
    assert f"<td>{meant}</td>" in as_html(f"| x |\n|---|\n| {in_a_cell} |")


def test_the_notebook_source_has_the_materials_and_says_when_it_is_cut(
    api, project, make_card, add_file, monkeypatch
):
    make_card()
    add_file("Notes.md", "word " * 100 + "finis")
    url = f"/api/projects/{project.pk}/guide.txt"
    assert all(words in api.get(url).text for words in ("3/4", "## Notes", "finis"))
    monkeypatch.setattr(document, "_NOTEBOOK_WORDS", 50)
    assert api.get(url).text.endswith("size of one NotebookLM source.\n")
