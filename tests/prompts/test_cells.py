import re
from itertools import combinations

import pytest

from apps.core.choices import Language
from apps.prompts.cells import CELLS
from apps.prompts.editing import placeholders, problems
from apps.prompts.library import PLACEHOLDER
from apps.prompts.shipped import shipped_texts

SHIPPED = shipped_texts()
TEXTS = {key: text for key, text in SHIPPED.items() if key.startswith("cell.")}
COMMON_WORDS = {
    "en": {"the", "and", "they", "their", "with"},
    "es": {"que", "y", "el", "la", "con"},
    "de": {"die", "und", "eine", "mit", "der"},
}


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def test_there_are_126_distinct_cells():
    assert TEXTS.keys() == CELLS.keys()
    assert len(set(TEXTS.values())) == 126


def test_a_cell_is_one_or_two_sentences_in_its_own_language():
    for key, text in TEXTS.items():
        assert text.endswith(".") and text.count(".") <= 2, key
        shared = {lang: len(words(text) & common) for lang, common in COMMON_WORDS.items()}
        assert max(shared, key=shared.get) == CELLS[key].lang, key


@pytest.mark.parametrize("lang", Language.values)
def test_no_cell_is_another_with_words_swapped(lang):
    cells = [words(text) for key, text in TEXTS.items() if CELLS[key].lang == lang]
    assert max(len(a & b) / len(a | b) for a, b in combinations(cells, 2)) < 0.4


def test_every_shipped_prompt_passes_the_rules_that_staff_are_held_to():
    for key, text in SHIPPED.items():
        assert not problems(text, text), key
        assert all(PLACEHOLDER.fullmatch(name) for name in placeholders(text)), key
