import pytest

from apps.materials.search import search
from apps.projects.models import Project

BOOK = """The enzymes of the stomach are digesting the proteins that we eat.
\fLas células de las raíces absorben el agua, y la evaporación de las hojas la hace subir.
\fDie Ableitungen der Funktion zeigen, wo die größten Werte und die Häuser liegen.
\fThe war was long, and the son of the king did not die in it."""


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("How is a protein digested?", 1),
        ("que hace la CELULA", 2),
        ("raiz", 2),
        ("¿Por qué se evapora?", 2),
        ("ce\u0301lula", 2),
        ("Was ist eine Ableitung?", 3),
        ("haus", 3),
        ("GROESSTEN", 3),
        ("Who was in the war?", 4),
    ],
)
def test_search_copes_with_accents_and_endings(project, add_file, query, page):
    add_file("Book.txt", BOOK)
    assert [passage.page for passage in search(project, query)] == [page]


def test_small_words_alone_find_nothing(project, add_file):
    add_file("Book.txt", BOOK)
    assert search(project, "What is the capital of Peru?") == search(project, "\0 ?") == []


def test_a_rare_word_outweighs_a_common_one_across_materials(project, add_file):
    add_file("One.txt", "\f".join(f"Cells and more cells, part {n}." for n in range(20)))
    rare = add_file("Two.txt", "Ribosomes build proteins.")
    assert search(project, "ribosome cell")[0].material == rare


def test_a_project_finds_only_its_own_materials(api, user, project, add_file):
    add_file("Book.txt", BOOK, to=Project.objects.create(owner=user, topic="Other"))
    own = add_file("Own.md", "## Enzymes\n\nThey speed reactions up.")
    [found] = api.get(f"/api/projects/{project.pk}/passages?q=enzyme").data["results"]
    assert (found["material_id"], found["heading"]) == (own.pk, "Enzymes")
