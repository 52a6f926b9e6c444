import io
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
import zstandard
from anki.collection import Collection, ImportAnkiPackageRequest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from apps.core.errors import AppError
from apps.projects.models import Attempt, Project
from apps.study.anki import archive
from apps.study.anki.templates import draft_of
from apps.study.cards import importing
from apps.study.cards.draft import Draft
from apps.study.cards.sharing import share_cards
from apps.study.models import Card, CardImport, CardMedia
from apps.study.personal import personal_data
from tests.fixtures.people import api_as
from tests.support.anki import Anki, png

both_formats = pytest.mark.parametrize("anki", [False, True], ids=["new", "old"], indirect=True)


@pytest.fixture
def upload(api, project):
    def send(data, **options):
        fields = {"file": SimpleUploadedFile("deck.apkg", data), **options}
        return api.post(f"/api/projects/{project.pk}/cards/import", fields, format="multipart")

    return send


@pytest.fixture
def with_media(anki):
    anki.collection.media.write_data("cat (1).png", png())
    anki.collection.media.write_data("gato.mp3", b"0123456789")
    anki.add('<img src="cat (1).png">', "el gato [sound:gato.mp3]")
    return anki


def sides(project):
    return {(card.draft.question, card.draft.answer) for card in project.cards.all()}


@both_formats
def test_every_note_type_gives_the_cards_that_anki_shows(anki, upload, project):
    anki.add("uno", "one", kind="Basic (and reversed card)", deck="Spanish::Numbers", tags=["a::b"])
    anki.add("dos", "two", kind="Basic (optional reversed card)", deck="Spanish::Numbers::Even")
    anki.add("tres", "three", kind="Basic (type in the answer)")
    anki.add("{{c1::Lima::city}} is in {{c2::Peru}}", "Since 1535", kind="Cloze")
    back = "{{FrontSide}}<hr id=answer>{{Plural}}<p>Meaning: {{Meaning}}</p>{{#Use}}{{Use}}{{/Use}}"
    anki.add_type("Nouns", ["Id", "Word", "Plural", "Meaning", "Use"], "<i>{{Word}}</i>", back)
    anki.add("7", "das Haus", "Häuser", "house", "Ein <b>Haus</b> am See", kind="Nouns")
    result = upload(anki.export()).json()
    assert result["added"] == anki.collection.card_count()
    assert result["notices"] == ["No card shows these fields, so they were left out: Id."]
    assert sides(project) == {
        ("uno", "one"),
        ("one", "uno"),
        ("dos", "two"),
        ("tres", "three"),
        ("[…] (city) is in Peru", "Lima"),
        ("Lima is in […]", "Peru"),
        ("das Haus", "house"),
    }
    cards = {card.draft.answer: card for card in project.cards.all()}
    assert (cards["house"].extra, cards["Peru"].extra) == (
        "Häuser\nEin **Haus** am See",
        "Since 1535",
    )
    assert [str(cards[name].subtopic) for name in ("one", "two", "three")] == [
        "Numbers",
        "Numbers › Even",
        "None",
    ]
    assert (cards["one"].tags, cards["three"].extra) == (["a::b"], "")


@both_formats
def test_history_schedules_cards_and_proves_nothing(anki, upload, project, api):
    anki.collection.crt -= 500 * 86400  # due dates count from its creation
    anki.collection.close()
    anki.collection.reopen()
    far, missed, paused = (anki.add(word, "x") for word in ("far", "missed", "paused"))
    anki.answer(far, 4)
    anki.collection.sched.set_due_date(far.card_ids(), "40")
    anki.answer(missed, 1)
    anki.collection.sched.suspend_cards(paused.card_ids())
    assert upload(anki.export()).json()["reviews"] == 2
    cards = {card.front: card for card in project.cards.all()}
    today_in_anki = (
        datetime.fromtimestamp(anki.collection.sched.day_cutoff - 86400, UTC).astimezone().date()
    )
    assert cards["far"].due_on == today_in_anki + timedelta(40)
    assert cards["missed"].again_at - datetime.now(UTC) < timedelta(minutes=2)
    assert (cards["paused"].status, cards["paused"].due_on) == ("suspended", None)
    assert not Attempt.objects.exists()
    answered = api.post(f"/api/cards/{cards['far'].pk}/answer", {"answer": "x"}).json()
    assert api.post(f"/api/reviews/{answered['id']}/rate").status_code == 200


def test_importing_again_updates_and_keeps_later_work(anki, upload, project, api, review):
    there, here = anki.add("Peru", "Cusco"), anki.add("Chile", "Santiago")
    anki.answer(here, 4)
    upload(anki.export())
    ids = dict(project.cards.values_list("front", "pk"))
    again = upload(anki.export()).json()
    assert [again[name] for name in ("added", "updated", "duplicates", "reviews")] == [0, 0, 2, 0]

    api.patch(f"/api/cards/{ids['Chile']}", {"extra": "Mine"})
    review(ids["Chile"], "no idea", rating=1)
    api.patch(f"/api/cards/{ids['Chile']}", {"status": "suspended"})
    mine = Card.objects.values().get(pk=ids["Chile"])
    there.fields[1] = "Lima"
    anki.collection.update_note(there)
    anki.answer(there, 4)
    assert upload(anki.export()).json()["updated"] == 1
    updated = Card.objects.get(pk=ids["Peru"])
    assert (updated.back, updated.reviews.count(), bool(updated.due_on)) == ("Lima", 1, True)
    assert Card.objects.values().get(pk=ids["Chile"]) == mine


def test_a_package_gives_its_schedule_to_cards_from_a_table(anki, upload, project):
    upload(b"uno,one")
    anki.answer(anki.add("uno", "one"), 4)
    assert upload(anki.export()).json()["updated"] == 1
    assert project.cards.get().due_on


def test_an_export_from_here_comes_back_unchanged(api, project, make_card, upload):
    card = make_card("$x<y$ and `a  b`?", "**yes**, so\nit is", "Order", tags=("unit 3",))
    api.patch(f"/api/cards/{card.pk}", {"extra": "A note"})
    before = project.cards.values().get()
    data = api.get(f"/api/projects/{project.pk}/cards.apkg").content
    assert (upload(data).json()["duplicates"], project.cards.values().get()) == (1, before)
    card.delete()
    upload(data)
    assert project.cards.values_list("back", "extra").get() == ("**yes**, so\nit is", "A note")


@both_formats
def test_media_reach_their_owner_alone_and_anki_again(
    anki, with_media, upload, api, project, make_user, tmp_path
):
    assert upload(anki.export()).json()["missing_media"] == []
    [card] = api.get(f"/api/projects/{project.pk}/cards").json()["results"]
    sound = card["media"].pop("gato.mp3")
    [(name, picture)] = card["media"].items()
    assert (card["front"], card["back"]) == (f"![]({name})", "el gato")
    served = api.get(picture)
    assert (served.content, served["Content-Type"]) == (png(), "image/png")
    assert "sandbox" in served["Content-Security-Policy"]
    assert api.get(sound, headers={"Range": "bytes=2-4"}).content == b"234"
    assert api_as(make_user("eve")).get(picture).status_code == 404

    path = tmp_path / "again.apkg"
    path.write_bytes(api.get(f"/api/projects/{project.pk}/cards.apkg").getvalue())
    other = Collection(str(tmp_path / "other.anki2"))
    other.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
    checked = other.media.check()
    assert (list(checked.missing), list(checked.unused)) == ([], [])
    assert (tmp_path / "other.media" / name).read_bytes() == png()
    other.close()


def test_media_are_personal_data_and_go_with_their_card(
    with_media, upload, api, project, django_capture_on_commit_callbacks
):
    upload(with_media.export())
    assert f"study/media/{project.pk}/gato.mp3" in dict(personal_data(project.owner))
    paths = list(CardMedia.objects.values_list("file", flat=True))
    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"/api/cards/{project.cards.get().pk}")
    assert [default_storage.exists(path) for path in paths] == [False, False]


def test_two_decks_may_use_one_name_for_different_pictures(tmp_path, upload, project):
    for colour in ("red", "blue"):
        (tmp_path / colour).mkdir()
        source = Anki(tmp_path / colour)
        source.collection.media.write_data("1.png", png(colour))
        source.add('<img src="1.png">', colour)
        upload(data := source.export())
        source.collection.close()
    assert upload(data).json()["duplicates"] == 1
    for card in project.cards.all():
        assert CardMedia.objects.get(name__in=card.draft.media).file.read() == png(card.back)


def test_an_occluded_picture_hides_its_answer(anki, upload, project):
    anki.collection.media.write_data("map.png", png("blue"))
    shape = "{{c%d::image-occlusion:rect:left=%s:top=.1:width=.3:height=.3}}"
    anki.add(shape % (1, ".1") + shape % (2, ".6"), '<img src="map.png">', kind="Image Occlusion")
    assert upload(anki.export()).json()["added"] == 2
    card = project.cards.earliest("pk")
    asked = Image.open(CardMedia.objects.get(name__in=Draft(card.front).media).file)
    assert asked.getpixel((25, 25))[0] > 200 > asked.getpixel((75, 25))[0]
    assert (card.back, card.draft.typed_answer) == ("![](map.png)", "")


def test_a_large_package_is_a_job_that_says_what_is_missing(
    with_media, upload, api, site, run_jobs, monkeypatch
):
    monkeypatch.setattr(importing, "MAX_AWAITED_BYTES", 100)
    with_media.collection.media.write_data("page.html", b"<script></script>")
    with_media.add('<img src="page.html">', "a page")
    with_media.add("no answer", "")
    accepted = upload(with_media.export())
    run_jobs()
    job = api.get(f"/api/jobs/{accepted.json()['job_id']}").json()
    assert (accepted.status_code, job["subject"], job["result"]["added"]) == (202, "deck.apkg", 2)
    assert job["result"]["missing_media"] == ["page.html"]
    page = site.get(CardImport.objects.get().get_absolute_url()).text
    assert "Partly done" in page
    assert "“no answer”: The card has no answer" in page
    assert not CardImport.objects.get().file
    assert site.get(f"/jobs/{job['id']}").url == CardImport.objects.get().get_absolute_url()


def zipped(**entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for name, content in entries.items():
            package.writestr(name.replace("_", "."), content)
    return file.getvalue()


def test_a_bad_package_is_refused_and_stores_nothing(anki, upload, project, monkeypatch):
    monkeypatch.setattr(archive, "UNPACKED_ALLOWANCE", 1_000_000)
    bomb = zipped(collection_anki21b=zstandard.compress(bytes(5_000_000)))
    assert upload(bomb).json()["code"] == "package_too_large"
    assert upload(anki.export()).json()["code"] == "no_cards"
    anki.add("uno", "one")
    for data in (anki.export()[:-50], zipped(collection_anki2=b"no database"), zipped(a_xml=b"")):
        assert upload(data).json()["code"] == "bad_package"
    assert upload(anki.export(), preview=True).json()["cards"][0]["back"] == "one"
    assert not project.cards.exists()


def test_shared_cards_follow_their_source_and_keep_their_schedules(
    with_media, upload, project, make_card, make_user, api, django_capture_on_commit_callbacks
):
    upload(with_media.export())
    edited, removed = make_card("Peru?", "Cusco", "Capitals"), make_card("Chile?", "Santiago")
    pupils = Project.objects.create(owner=make_user("pupil"), topic="Spanish")
    share_cards(project, [pupils])
    pupils.cards.update(due_on="2030-01-01")
    api.patch(f"/api/cards/{edited.pk}", {"back": "Lima"})
    api.delete(f"/api/cards/{removed.pk}")
    for _twice in range(2):
        share_cards(project, [pupils])
    assert sides(pupils) == sides(project)
    assert pupils.cards.filter(due_on="2030-01-01").count() == 2
    assert pupils.cards.get(back="Lima").subtopic == pupils.subtopics.get(title="Capitals")
    assert CardMedia.objects.values("file").distinct().count() == 2
    with django_capture_on_commit_callbacks(execute=True):
        project.delete()
    assert pupils.card_media.get(name="gato.mp3").file.read() == b"0123456789"


BASIC = ("{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("a<div>b</div><div><br></div><div>c</div>", "a\nb\n\nc"),
        ("<ul><li>a</li><li>b&nbsp;c</li></ul><style>p {}</style>", "a\nb c"),
        ("habl<b>o</b>", "hablo"),
        ("[$]x^2[/$] &lt; 10<sup>3</sup>", r"\(x^2\) < 10^3"),
        ("<pre>if x:\n    y</pre>", "```\nif x:\n    y\n```"),
        (
            "<table><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></table>",
            "a | b\nc | d",
        ),
        ("hotel", "hotel"),
    ],
)
def test_html_becomes_the_text_that_it_showed(html, text):
    assert draft_of(*BASIC, {"Front": "hotel", "Back": html}) == Draft("hotel", text)


def test_what_a_click_reveals_is_in_the_note_and_not_in_the_question():
    hidden = '{{Front}}<div style="display: none">{{Use}}</div>{{hint:Clue}}'
    fields = {"Front": "Haus", "Back": "house", "Use": "Ein Haus", "Clue": "h…"}
    answer = '{{Back}}<div style="display: none">{{Use}}</div>'
    assert draft_of(hidden, answer, fields) == Draft("Haus", "house", "Ein Haus\nh…")


def test_gaps_may_nest():
    fields = {"Text": "{{c1::the {{c2::red::colour}} one}} {{c2,3::too}}"}
    fronts = [draft_of("{{cloze:Text}}", "{{cloze:Text}}", fields, gap).front for gap in (1, 2)]
    assert fronts == ["{{c1::the red one}} too", "the {{c1::red::colour}} one {{c1::too}}"]


PIECES = "{{A}} {{cloze:A}} {{type:B}} {{#B}} {{/B}} {{c1:: :: }} <b> </b> <pre> <![ <td> x [sound:"
soup = st.lists(st.sampled_from(PIECES.split())).map("".join)


@given(soup, soup, soup, soup, st.integers(0, 1))
def test_no_template_or_note_crashes_the_reader(question, answer, a, b, gap):
    try:
        assert isinstance(draft_of(question, answer, {"A": a, "B": b}, gap), Draft)
    except AppError as refused:
        assert refused.detail
