import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.number_words import spoken_forms
from apps.projects.models import LearnedLanguage
from apps.speech.alignment import PASS_MARK, align, missed_sounds, score_of, words_of

sentences = st.lists(st.text("abcñé013:.%", min_size=1, max_size=6), max_size=8).map(" ".join)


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
    assert " ".join(word.word for word in words).split() == " ".join(words_of(phrase)).split()
    assert " ".join(word.heard for word in words).split() == " ".join(words_of(heard)).split()
    assert 0 <= score_of(words) <= 1


SAME_NUMBER = """
en | I am twenty-one years old | I am 21 years old.
es | Tengo veintiún años | Tengo 21 años.
es | doscientas personas | 200 personas
de | Das kostet zweihundert Euro | Das kostet 200 €.
de | hundert Gramm | 100 Gramm
en | a hundred and five | 105
en | in nineteen ninety | in 1990
es | en mil novecientos noventa | en 1990
de | im Jahr neunzehnhundertneunzig | im Jahr 1990
de | am dritten Mai | am 3. Mai
en | the twenty-first of May | the 21st of May
en | at three thirty | at 3:30
en | at three thirty | at 330
en | at half past three | at 3.30
en | at ten to four | at 3:50
en | at seven o'clock | at 7:00
en | at five pm | at 5pm
es | a las tres y media | a las 3:30
es | a la una menos cuarto | a la 12:45
de | um halb vier | um 15:30
de | um drei Uhr dreißig | um 3.30 Uhr
de | um halb vier | um halb 4
de | um drei Uhr | um 3:00 Uhr
de | um drei Uhr | um 3 Uhr
fr | à trois heures trente | à 3h30
fr | quatre-vingt-dix-neuf | 99
fr | dix mille | 10 000
en | two thousand five hundred | 2,500
en | three point one four | 3.14
en | five dollars fifty | $5.50
es | el veinte por ciento | el 20%
it | ventuno anni | 21 anni
ru | мне двадцать один год | Мне 21 год
ja | 二十一歳です | 21歳です
zh | 一九九一年 | 1991年
en | at 3:30 | at 3.30
en | 1,000 | 1000
"""


@pytest.mark.parametrize("line", SAME_NUMBER.strip().splitlines())
def test_a_number_may_be_in_digits_on_either_side(line):
    lang, words, digits = line.split(" | ")
    assert score_of(align(words, digits, lang)) == score_of(align(digits, words, lang)) == 1


@pytest.mark.parametrize(
    ("lang", "phrase", "heard"),
    [
        ("en", "twenty-one", "12"),
        ("de", "halb vier", "4:30"),
        ("en", "3:30", "3:13"),
        ("de", "11", "1"),
    ],
)
def test_another_number_is_missed(lang, phrase, heard):
    assert score_of(align(phrase, heard, lang)) == 0


@given(st.integers(0, 10**7), st.sampled_from(LearnedLanguage.values))
def test_every_spoken_form_matches_its_digits(number, lang):
    for form in sorted(spoken_forms(number, lang))[:2]:
        assert score_of(align(form, str(number), lang)) == 1
