import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core import markdown
from apps.core.errors import AppError
from apps.study.cards import cloze
from apps.study.cards.draft import Draft, asks_the_same, checked
from apps.study.cards.standalone import question_from
from apps.study.cards.text import as_markdown, for_page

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
    assert for_page(text) == text
    assert markdown.render(as_markdown(text)).strip() == f"<p>{text}</p>"


def test_a_card_shows_formulas_and_code_but_no_html():
    html = for_page("<script>x</script> $a<b$ `<i>`\nnext")
    assert "<script>" not in html
    assert "<math" in html
    assert html.endswith("<code>&lt;i&gt;</code><br>next")


def test_case_and_spacing_do_not_make_a_new_card_but_accents_and_signs_do():
    assert Draft("What is  DNA?", "An acid.").keys == Draft("what is dna", "an acid").keys
    assert Draft("si", "x").keys != Draft("sí", "x").keys
    assert Draft("2+2", "4").keys != Draft("2*2", "4").keys
    assert asks_the_same("What is the capital of Peru?", "Which is the capital of Peru?")
    assert not asks_the_same("2 + 2", "2 * 2")


@pytest.mark.parametrize(
    ("asked", "answer", "question"),
    [
        (
            ["Exactly, it is 6! What is the derivative of $x^3$?"],
            "3x^2",
            "What is the derivative of $x^3$?",
        ),
        (
            ["Not quite. Try again: what do you get?", "Good. What is 1/2 + 1/3?", "Older."],
            "5/6",
            "What is 1/2 + 1/3?\n\nTry again: what do you get?",
        ),
        (
            ["Why do you think that happens?", "In a vacuum, a ball and a feather land together."],
            "No air slows them",
            "In a vacuum, a ball and a feather land together.\n\nWhy do you think that happens?",
        ),
        (
            ["A train covers 60 km in 2 hours.\n\nWhat is its average speed?"],
            "30 km/h",
            "A train covers 60 km in 2 hours.\n\nWhat is its average speed?",
        ),
        (
            ["Fractions need a common denominator before adding. How would you begin 1/2 + 1/3?"],
            "find a common denominator",
            "How would you begin 1/2 + 1/3?",
        ),
        (
            ["Plants release oxygen in light. Which gas leaves a leaf at noon?"],
            "oxygen",
            "Plants release […] in light. Which gas leaves a leaf at noon?",
        ),
        (
            ["¡Muy bien! ¿Qué verbo va en «Yo ___ cansado»: ser o estar?"],
            "estar",
            "¿Qué verbo va en «Yo ___ cansado»: ser o estar?",
        ),
        (
            ["The rule is long.\n\nAn example follows. Your turn: what is 7 × 8 + 2 in all?"],
            "58",
            "Your turn: what is 7 × 8 + 2 in all?",
        ),
        (
            ["Loops repeat.\n\nRead this:\n\n```py\na = 1\n\nprint(a)\n```\n\nWhat does it print?"],
            "1",
            "Read this:\n\n```py\na = 1\n\nprint(a)\n```\n\nWhat does it print?",
        ),
    ],
)
def test_a_mistake_is_asked_so_that_it_stands_alone(asked, answer, question):
    assert question_from(asked, answer) == question
