import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.errors import AppError
from apps.study.cards import table
from apps.study.cards.table import read_cards

CARDS = [("el niño", "the boy, the child"), ("1,5 + 1", "2,5"), ("a; b", "c")]


def sides(data):
    found = read_cards(data.encode() if isinstance(data, str) else data)
    assert not found.problems
    return [(entry.draft.front, entry.draft.back) for entry in found.entries]


def written(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "above",
    [
        [],
        [("Front", "Back")],
        [("Unit 3",), (), ("PREGUNTA", "Respuesta")],
        [("Vorderseite ", "Rückseite"), ("", "")],
        [("Spanish", "English")],
        [("Palabra en inglés", "Respuesta correcta")],
        [("Front (Spanish)", "English translation"), (":--", ":--")],
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(separator, above):
    assert sides("\ufeff" + written([*above, *CARDS], separator)) == CARDS


def test_columns_are_found_by_name():
    [entry] = read_cards(b'id,tags,answer,question,topic\n7,"verbs, unit 3",go,ir,Travel').entries
    assert (entry.draft.front, entry.draft.back) == ("ir", "go")
    assert (entry.draft.tags, entry.subtopic) == (("verbs", "unit 3"), "Travel")


def test_a_card_made_of_column_names_is_still_a_card():
    rows = [*CARDS, ("question", "answer"), ("cat", "gato")]
    assert sides(written(rows)) == rows


def test_a_row_above_the_header_is_never_dropped_in_silence():
    found = read_cards(b"dog,perro\nquestion,answer\ncat,gato")
    assert [problem.row for problem in found.problems] == [1]


def test_a_row_that_is_no_card_is_named_and_the_rest_are_kept():
    found = read_cards(b"front,back\nuno,one\n\ndos\ntres,three, 3\n{{c1::cuatro}} is four\n")
    assert [entry.draft.answer for entry in found.entries] == ["one", "cuatro"]
    assert [problem.row for problem in found.problems] == [4, 5]


def test_ankis_text_export_is_read():
    data = "#separator:tab\n#html:true\n#tags column:3\n<b>a</b> &lt; b\tone<br>two\tx y\n"
    [entry] = read_cards(data.encode()).entries
    assert (entry.draft.front, entry.draft.back) == ("a < b", "one\ntwo")
    assert entry.draft.tags == ("x", "y")


@pytest.mark.parametrize(
    ("data", "first"),
    [
        ("#html:true\nc\t3×10<sup>8</sup> m/s", ("c", "3×10^8 m/s")),
        ("#html:true\n1<sup>st</sup>\t2<sup>n+1</sup>", ("1st", "2^(n+1)")),
        ("Question 1,Answer 1\nQuestion 2,Answer 2", ("Question 1", "Answer 1")),
        ("my term,my answer\nyour term,your answer", ("my term", "my answer")),
        ("1,dog,perro\n2,cat,gato", ("dog", "perro")),
        ("1,uno,numbers\n2,dos,numbers", ("1", "uno")),
        ("to be,ser; estar\nto know,saber; conocer", ("to be", "ser; estar")),
        ("5/2; 2,5\n3/2; 1,5", ("5/2", "2,5")),
        ("I speak English,Hablo inglés\ndog,perro", ("I speak English", "Hablo inglés")),
    ],
)
def test_the_sides_are_those_that_their_author_meant(data, first):
    assert sides(data)[0] == first


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "no_cards"),
        (b"just some words\nand more", "no_cards"),
        ("niño,boy".encode("cp1252"), "not_utf8"),
        (b'front,back\n"open,one\ntwo,2\n', "bad_csv"),
        (b"1,a,b,c\n2,d,e,f\n", "no_header"),
        (b"a,b\n" * 6, "too_many_cards"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, code, monkeypatch):
    monkeypatch.setattr(table, "MAX_CARDS", 5)
    with pytest.raises(AppError) as refused:
        read_cards(data)
    assert refused.value.code == code


@given(
    st.lists(st.sampled_from([*'ab,;\t"\n\r\x00', "front", "#html:true\n", "sep="])).map("".join)
)
def test_no_file_crashes_the_reader(text):
    try:
        assert read_cards(text.encode()).entries
    except AppError as refused:
        assert refused.detail


@pytest.mark.parametrize(
    "text",
    [
        "Word,English\ngato,cat\n",
        "Vocabulary\n\nNo.;Spanish;English\n1;gato;cat\n",
        "Translation,Spanish\ncat,gato\n",
        "```csv\ngato,cat\n```\n",
        "| Concept | Answer |\n|:---|---|\n| gato | cat |\n",
    ],
)
def test_no_heading_or_markup_becomes_a_card(text):
    table = read_cards(text.encode())
    assert [(entry.draft.front, entry.draft.back) for entry in table.entries] == [("gato", "cat")]
    assert table.problems == []


def test_a_header_without_questions_is_refused():
    with pytest.raises(AppError, match="no column of questions"):
        read_cards(b"back,tags\ncat,nouns\n")
