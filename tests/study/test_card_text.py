import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.errors import AppError
from apps.study.cards import cloze
from apps.study.cards.draft import Draft, asks_the_same, checked
from apps.study.cards.text import as_html, as_markdown, for_page
from apps.study.guide.markup import as_html as guide_html

PIECES = ["{{c1::", "{{c2::", "}}", "}", "{", "::", "$", "`", "a", " ", "\n", "<", "\\(", "\\)"]
markup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("{{c1::Paris}} is in France", "[…] is in France", "Paris"),
        ("{{c1::Paris::city}} is big", "[…] (city) is big", "Paris"),
        (r"It is {{c1::$\frac{1}{x^{2}}$}}.", "It is […].", r"$\frac{1}{x^{2}}$"),
        ("Use {{c1::`std::vector`}}", "Use […]", "`std::vector`"),
        ("{{c1::salt}} and {{c1::pepper}}", "[…] and […]", "salt, pepper"),
    ],
)
def test_a_gap_hides_its_answer(text, question, answer):
    [card] = checked(Draft(text))
    assert (card.question, card.answer) == (question, answer)


def test_each_gap_number_becomes_a_card_of_its_own():
    cards = checked(Draft("{{c1::Lima}} is the capital of {{c2::Peru}}"))
    assert [card.question for card in cards] == [
        "[…] is the capital of Peru",
        "Lima is the capital of […]",
    ]


@pytest.mark.parametrize("text", ["{{c1::open", "{{c1:: }}", "{{c1::a {{c2::b}} }}", "No back", ""])
def test_a_card_that_cannot_be_asked_is_refused(text):
    with pytest.raises(AppError):
        checked(Draft(text))


@given(markup)
def test_any_text_is_refused_or_becomes_cards_with_answers(text):
    try:
        cards = checked(Draft(text, "back"))
    except AppError:
        return
    assert all(card.answer and not cloze.has_opening(card.question) for card in cards)


@pytest.mark.parametrize(
    "text", ["2*3*4", "__init__", "1492.", "# of sides", "$5 and $10", "2**3**4"]
)
def test_punctuation_on_a_card_is_not_markup(text):
    assert as_html(text, lambda latex, display: "formula") == text
    assert guide_html(as_markdown(text)).strip() == f"<p>{text}</p>"


def test_a_card_reaches_the_renderer_as_text():
    html = for_page("<script>x</script> $a<b$ `<i>`\nnext")
    assert "<script>" not in html
    assert html.startswith('<markdown-text variant="card">&lt;script&gt;')


def test_case_and_spacing_do_not_make_a_new_card_but_accents_and_signs_do():
    assert Draft("What is  DNA?", "An acid.").keys == Draft("what is dna", "an acid").keys
    assert Draft("si", "x").keys != Draft("sí", "x").keys
    assert Draft("2+2", "4").keys != Draft("2*2", "4").keys
    assert asks_the_same("What is the capital of Peru?", "Which is the capital of Peru?")
    assert not asks_the_same("2 + 2", "2 * 2")
