import pytest
from anki.collection import Collection, ImportAnkiPackageRequest, ImportCsvRequest

from apps.study.cards.table import read_cards


@pytest.fixture
def anki(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


@pytest.fixture(params=["apkg", "txt"])
def export_to_anki(request, api, project, anki, tmp_path):
    def export():
        path = tmp_path / f"deck.{request.param}"
        path.write_bytes(api.get(f"/api/projects/{project.pk}/cards.{request.param}").content)
        if request.param == "apkg":
            anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
        else:
            metadata = anki.get_csv_metadata(str(path), None)
            anki.import_csv(ImportCsvRequest(path=str(path), metadata=metadata))
        return [anki.get_note(each) for each in sorted(anki.find_notes(""))]

    return export


def test_a_second_export_updates_the_notes(api, make_card, export_to_anki, anki):
    card = make_card("Capital of Peru?", "Cusco")
    make_card("{{c1::Lima}} is in Peru", "")
    before = export_to_anki()
    api.patch(f"/api/cards/{card.pk}", {"front": "Peru's capital?", "back": "Lima"})
    make_card("Capital of Chile?", "Santiago")
    after = export_to_anki()
    assert [note.id for note in after[:2]] == [note.id for note in before]
    assert (after[0].fields, len(after), anki.card_count()) == (["Peru's capital?", "Lima"], 3, 3)
    assert anki.decks.name(after[0].cards()[0].did) == "Peldaño::Fractions"


def test_signs_tags_line_breaks_and_maths_survive(make_card, export_to_anki):
    make_card('Is a<b & "c"?\n<b>Why', "$x<y$ for $5 and $10", tags=("unit 3", "álgebra"))
    [note] = export_to_anki()
    assert note.fields == ['Is a&lt;b &amp; "c"?<br>&lt;b&gt;Why', r"\(x&lt;y\) for $5 and $10"]
    assert sorted(note.tags) == ["unit_3", "álgebra"]


@pytest.mark.parametrize(
    ("text", "shown", "hidden"),
    [
        (r"It is {{c1::$\frac{1}{x^{2}}$}} here", "here", r"\(\frac{1}{x^{2} }\)</span> here"),
        (r"$E = {{c1::mc^{2}}}$", "[...]", r"\(E = mc^{2} \)"),
        ("Use {{c1::`std::map`::a type}}", "[a type]", "std&#58;:map</code></span>"),
    ],
)
def test_anki_hides_exactly_the_gap(make_card, export_to_anki, text, shown, hidden):
    make_card(text, "")
    [card] = export_to_anki()[0].cards()
    assert shown in card.question()
    assert hidden in card.answer()


def test_the_text_export_runs_no_formula_and_reads_back(api, project, make_card):
    make_card("=1+1\nin <a> sheet", "-2", tags=("=tag",))
    data = api.get(f"/api/projects/{project.pk}/cards.txt").content
    assert b"\t=" not in data
    [entry] = read_cards(data).entries
    assert (entry.draft.front, entry.draft.back) == ("=1+1\nin <a> sheet", "-2")
