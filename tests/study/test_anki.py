import io
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from anki.collection import (
    Collection,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
    ImportCsvRequest,
)
from django.utils import timezone

from apps.accounts.models import User
from apps.projects.models import Project
from apps.study.cards.importing import import_cards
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


@pytest.mark.parametrize("zone", ["UTC", "America/Lima", "Pacific/Auckland"])
def test_a_package_keeps_due_dates_intervals_and_pauses(
    api, project, make_card, anki, tmp_path, zone
):
    User.objects.update(timezone=zone)
    cards = [make_card(f"Card {number}?") for number in range(3)]
    cards.append(make_card("{{c1::Lima}} is in Peru", ""))
    now = timezone.now()
    today = now.astimezone(ZoneInfo(zone)).date()
    for card, days in zip(cards[1:], (-3, 0, 12), strict=True):
        card.due_on, card.reviewed_at = today + timedelta(days), now - timedelta(20)
        card.stability, card.difficulty = 21.5, 6.0
        card.status = "active" if days else "suspended"
        card.save()
    before = [card.memory for card in project.cards.order_by("pk")]
    path = tmp_path / "deck.apkg"
    path.write_bytes(api.get(f"/api/projects/{project.pk}/cards.apkg").content)

    options = ImportAnkiPackageOptions(with_scheduling=True)
    anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(path), options=options))
    new, late, paused, ahead = map(anki.get_card, sorted(anki.find_cards("")))
    assert [card.queue for card in (new, late, paused, ahead)] == [0, 2, -1, 2]
    assert (late.due - paused.due, ahead.due - paused.due) == (-3, 12)
    assert abs(paused.due - anki.sched.today) <= 1  # Anki's day is that of this computer
    assert (ahead.ivl - late.ivl, ahead.memory_state.stability) == (15, 21.5)

    other = Project.objects.create(owner_id=project.owner_id, topic="Again")
    for target in Project.objects.filter(pk__in=[project.pk, other.pk]):
        import_cards(target, io.BytesIO(path.read_bytes()))
    assert [card.memory for card in project.cards.order_by("pk")] == before
    assert {card.due_on for card in other.cards.all()} == {memory.due_on for memory in before}
