import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.speech.alignment import PASS_MARK, align, missed_sounds, score_of, words_of

sentences = st.lists(st.text("abcñé", min_size=1, max_size=6), max_size=8).map(" ".join)


@pytest.mark.parametrize(
    ("lang", "phrase", "heard"),
    [
        ("es", "Buenos días, ¿cómo estás?", "buenos dias. ¡Como estás!"),
        ("es", "Tengo treinta y dos años", "Tengo 32 años."),
        ("es", "Hola, vaca", "ola baca"),
        ("en", "I don’t like ice cream", "I don't like icecream"),
        ("de", "Die Straße ist weit weg", "die Strasse ist weitweg"),
        ("ja", "駅はどこですか。", "駅は どこですか?"),
        ("hi", "आप कैसे हैं", "आप कैसे हैं?"),
    ],
)
def test_the_recogniser_s_spelling_costs_nothing(lang, phrase, heard):
    assert score_of(align(phrase, heard, lang)) == 1


@pytest.mark.parametrize(
    "heard",
    [
        "",
        "Where is the bus stop?",
        "station train the is where",
        "Where is the",
        "Well I wonder where on earth it is that the old train might have had its station once",
    ],
)
def test_something_else_does_not_pass(heard):
    assert score_of(align("Where is the train station?", heard, "en")) < PASS_MARK


def test_a_minimal_pair_does_not_pass_and_names_its_sound():
    words = align("perro", "pero", "es")
    assert 0 < score_of(words) < PASS_MARK
    assert missed_sounds(words) == ["rr"]


def test_one_slip_in_a_sentence_passes_and_is_named():
    words = align("I think it is really good", "I sink it is good", "en")
    assert [word.status for word in words] == ["heard", "near", "heard", "heard", "missed", "heard"]
    assert missed_sounds(words) == ["th", "really"]
    assert score_of(align("I think it is good", "I sink it is good", "en")) >= PASS_MARK


@given(sentences, sentences)
def test_every_word_is_accounted_for_once_and_in_order(phrase, heard):
    words = align(phrase, heard, "es")
    assert " ".join(word.word for word in words).split() == words_of(phrase)
    assert " ".join(word.heard for word in words).split() == words_of(heard)
    assert 0 <= score_of(words) <= 1
