"""A heavy file is read by a worker, and its request answers just as for a light one."""

import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.jobs import lifecycle
from apps.jobs.models import Job
from apps.study.anki import database
from apps.study.cards import waiting
from apps.study.cards.table import read_cards
from apps.study.cards.workload import is_light
from apps.study.models import CardImport

TABLE = b"front,back,tags,subtopic\nsol,sun,nouns,Sky\nluna,\nmar [sound:mar.mp3],sea\n"


@pytest.fixture
def anki(anki):
    anki.add("sol", "sun")
    return anki


@pytest.fixture
def send(api, project):
    def post(data, **options):
        fields = {"file": SimpleUploadedFile("deck", data), **options}
        answer = api.post(f"/api/projects/{project.pk}/cards/import", fields, format="multipart")
        return answer.status_code, answer.json()

    return post


@pytest.fixture
def all_heavy(monkeypatch, while_waiting):
    """Makes every file heavy. `meanwhile` runs while the request waits."""

    def switch(meanwhile):
        monkeypatch.setattr(waiting, "is_light", lambda file: False)
        while_waiting(meanwhile)

    return switch


@pytest.mark.parametrize(
    "table",
    [b"a,b\n" * 6000, b"a,b\r" * 6000, b"{{c1::a}} {{c2::b}}" * 3000, b"<b>a</b>" * 60_000],
    ids=["rows", "old line ends", "gaps", "html"],
)
def test_a_table_is_heavy_by_its_work_and_not_its_size(table):
    assert not is_light(io.BytesIO(table))
    assert is_light(io.BytesIO(b"a,b" * len(table[::3])))


def test_a_small_package_with_many_reviews_is_heavy(anki):
    assert is_light(io.BytesIO(anki.export()))
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)"
    row = "i, (SELECT id FROM cards), -1, 3, 40, 16, 2500, 6000, 1"
    anki.collection.db.execute(f"INSERT INTO revlog {numbers} SELECT {row} FROM n")
    assert not is_light(io.BytesIO(anki.export()))


def test_a_worker_gives_the_same_answers_and_leaves_nothing_behind(
    send, all_heavy, run_jobs, project, anki, monkeypatch
):
    package = anki.export()

    def answers():
        project.cards.all().delete()
        found = [send(TABLE, preview=True), send(package, preview=True), send(package)]
        found += [send(TABLE), send(TABLE, front=9, back=1), send(package[:200])]
        with monkeypatch.context() as patch:
            patch.setattr(database, "MAX_CARDS", 0)
            return [*found, send(package)]

    inline = answers()
    assert [status for status, _body in inline] == [200, 200, 200, 200, 400, 400, 413]
    all_heavy(run_jobs)
    assert answers() == inline
    assert not Job.objects.exists() and not CardImport.objects.exists()
    assert not any(
        default_storage.listdir(f"cards/{folder}")[1]
        for folder in default_storage.listdir("cards")[0]
    )


def test_the_page_previews_a_heavy_table_through_a_worker(site, project, all_heavy, run_jobs):
    file = SimpleUploadedFile("words.csv", TABLE)
    url = site.post(f"/projects/{project.pk}/cards/import", {"file": file}).url
    inline = site.get(url).context["report"]
    all_heavy(run_jobs)
    assert site.get(url).context["report"] == inline


def test_a_request_stops_waiting_if_its_job_is_cancelled_or_never_starts(
    send, all_heavy, run_jobs, project, monkeypatch
):
    all_heavy(lambda: lifecycle.cancel(Job.objects.get()))
    assert send(TABLE)[0] == 409
    monkeypatch.setattr("apps.jobs.waiting.MAX_QUEUED", -1)
    assert send(TABLE)[0] == 503
    run_jobs()
    assert not project.cards.exists()


def test_empty_rows_at_the_end_take_nothing_from_the_last_card():
    table = read_cards(b'front,back\nsol,"sun,\n;"\nluna,moon;\n' + b",\n" * 1000)
    assert [entry.draft.back for entry in table.entries] == ["sun,\n;", "moon;"]
