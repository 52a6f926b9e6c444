"""Tables, through the API and the preview page."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.jobs.signals import housekeeping
from apps.study.models import CardImport

ANKI = "#separator:tab\n#html:true\n"
FIELDS = f"""{ANKI}#tags column:5
der Löffel\t\tspoon\tDer Löffel ist klein.\tkitchen
das Messer\tdie Messer\tknife\tEs ist scharf.\tkitchen
"""
UNNAMED = "n,der,Hund,dog\nn,die,Katze,cat\n"


def file(text):
    return SimpleUploadedFile("words.txt", text.encode())


@pytest.fixture
def upload(api, project):
    def send(text, **options):
        url = f"/api/projects/{project.pk}/cards/import"
        return api.post(url, {"file": file(text), **options}, format="multipart").json()

    return send


def stored(project):
    return list(project.cards.order_by("pk").values_list("front", "back", "extra"))


@pytest.mark.parametrize(
    ("text", "options", "last"),
    [
        (FIELDS, {}, ("das Messer", "knife", "die Messer\nEs ist scharf.")),
        (FIELDS, {"front": 3, "back": 1}, ("knife", "das Messer", "die Messer\nEs ist scharf.")),
        (f"{ANKI}#columns:Back\tFront\ndog\tHund\n", {}, ("Hund", "dog", "")),
        ("expression,reading,meaning,tags\n机,つくえ,desk,room", {}, ("机", "desk", "つくえ")),
        (f"{ANKI}la puerta [sound:p.mp3]\tdoor [sound:d.mp3]\n", {}, ("la puerta", "door", "")),
        ('a\tb\n"Break a leg" means\tgood luck\n', {}, ('"Break a leg" means', "good luck", "")),
        (
            "States\tsolid\nwet, liquid\nhot, gas\n",
            {},
            ("States", "solid\nwet, liquid\nhot, gas", ""),
        ),
        (UNNAMED, {"front": 3, "back": 4}, ("Katze", "cat", "n\ndie")),
        (UNNAMED, {"columns": ["unused", "extra", "front", "back"]}, ("Katze", "cat", "die")),
        ("uno,one\n", {"front": 2}, ("one", "uno", "")),
        ("word,translation\n", {"header": False}, ("word", "translation", "")),
    ],
)
def test_a_table_gives_the_cards_that_its_author_meant(upload, project, text, options, last):
    assert upload(text, **options)["row_problems"] == []
    assert stored(project)[-1] == last


def test_nothing_is_dropped_unannounced(upload):
    result = upload("Unit 3\nfront,back,author\nuno,one [sound:1.mp3],Ana\ndos\n")
    assert result["notices"] == [
        "Row 1: This row stands above the column names, so it was taken for a title.",
        "Row 2 holds the column names: front, back, author.",
        "Columns left out: 3 (author).",
    ]
    assert (result["missing_media"], result["row_problems"][0]["row"]) == (["1.mp3"], 4)


def test_a_guess_among_several_columns_is_announced(upload):
    assert upload(FIELDS)["notices"] == ["The questions are in column 1, the answers in column 3."]


def test_a_guess_is_previewed_but_not_imported(upload, project):
    shown = upload(UNNAMED, preview=True)
    assert (shown["total"], shown["columns"][3]["samples"]) == (2, ["dog", "cat"])
    assert upload(UNNAMED)["code"] == "no_header"
    assert upload(UNNAMED, front=1, back=5)["code"] == "bad_column"
    assert stored(project) == []


def test_the_learner_picks_the_columns_on_the_page(site, project, run_jobs):
    url = site.post(f"/projects/{project.pk}/cards/import", {"file": file(UNNAMED)}).url
    assert "Import 2 cards" in site.get(url).text
    chosen = {"columns": ["unused", "extra", "front", "back"]}
    assert "Columns left out: 1 (n)." in site.post(url, chosen).text
    assert stored(project) == []
    for _double_click in range(2):
        site.post(url, chosen | {"confirm": ""})
    run_jobs()
    assert stored(project) == [("Hund", "dog", "der"), ("Katze", "cat", "die")]
    assert "<dt>Cards added</dt><dd>2</dd>" in site.get(url).text


def test_an_upload_that_is_never_confirmed_is_deleted(clock, site, project):
    site.post(f"/projects/{project.pk}/cards/import", {"file": file(UNNAMED)})
    housekeeping.send(None)
    assert CardImport.objects.exists()
    clock(days=2)
    housekeeping.send(None)
    assert not CardImport.objects.exists()
