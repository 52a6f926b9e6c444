from pathlib import Path

import pytest

from apps.materials.citations import links_to
from apps.materials.retrieval import as_prompt_data, passages_for
from apps.materials.search import searchable
from tests.materials.test_adding import photo


@pytest.fixture
def ask(project):
    def passages(message, search=""):
        return passages_for(searchable(project.pk), "en", "Fractions", "", message, search)

    return passages


def places(passages):
    return [(passage.material.title, passage.page) for passage in passages]


def test_a_slide_is_taken_from_the_slides(add_file, ask):
    add_file("Deck.pptx", Path(__file__).with_name("files").joinpath("slides.pptx").read_bytes())
    add_file("Book.txt", "\f".join("abcdef"))
    assert places(found := ask("explain slide 5"))[0] == ("Deck", 5)
    assert "[Deck, slide 5]" in links_to(found)[str(found[0].pk)]
    assert places(ask("the fifth one", search="Book p. 5"))[0] == ("Book", 5)
    assert places(ask("Seiten 2 bis 3"))[:2] == [("Book", 2), ("Book", 3)]


def test_a_material_is_given_by_its_title_or_its_kind(add_file, ask, provider):
    add_file("Week 1.md", "Osmosis.\fDiffusion.")
    provider.replies("3/4 + 1/8")
    add_file("IMG_7.jpg", photo())
    assert places(ask("summarise my notes")) == [("Week 1", 1), ("Week 1", 2)]
    assert places(ask("help with the photo I just added")) == [("IMG_7", 1)]
    assert places(ask("what did I write on Monday?", search="Week 1"))[0] == ("Week 1", 1)
    assert ask("Who was Napoleon?") == []


def test_a_long_material_is_sampled_to_its_end_unless_more_is_asked(add_file, ask):
    add_file("Biology.txt", "\f".join(f"Topic{number}" for number in range(1, 101)))
    assert [passage.page for passage in ask("summarise biology")] == list(range(1, 100, 10))
    assert places(ask("and that one?", search="Biology topic42")) == [("Biology", 42)]


def test_the_tutor_is_told_that_a_photo_is_unread(add_file, ask):
    add_file("IMG_7.jpg", photo())
    [row] = as_prompt_data(found := ask("look at my photo"))
    assert (row["text"], "Not read" in row["warning"], links_to(found)) == ("", True, {})
