"""A long guest list is read by a worker, and its request answers just as for a short one."""

import json
import re

import pytest

from apps.invitations.guests.sheets import is_short
from apps.jobs.models import Job
from tests.support.invitations import upload, workbook

LIST = b"Nombre,Sillas,Tel\nRios,5,5512345678\nAna,2 o 3,123\nLuis,900,\nEva,1,"


@pytest.fixture
def all_long(monkeypatch, while_waiting, run_jobs):
    def switch():
        monkeypatch.setattr("apps.invitations.guests.waiting.is_short", lambda content: False)
        while_waiting(run_jobs)

    return switch


def test_a_workbook_is_long_by_what_it_unpacks_to():
    assert is_short(workbook(Lista=[("Familia Ríos", 2, 5512345678)] * 300))
    long = workbook(Lista=[("Familia Ríos", 2, 5512345678)] * 3000)
    assert not is_short(long) and is_short(b"a" * len(long))


def test_the_api_answers_the_same_and_no_job_is_left(api, event, all_long):
    choices = {"columns": {"2": "passes"}, "fixes": {"5": {"name": "Eva Soto"}, "\0": {}}}

    def answers():
        event.households.all().delete()
        sent = [(LIST, True), (LIST, False), (LIST, False), (b"1,2\n3,4", False)]
        for content, preview in sent:
            body = {"file": upload(content), "preview": preview, "choices": json.dumps(choices)}
            answer = api.post(f"/api/events/{event.pk}/guests/import", body, "multipart")
            yield answer.status_code, answer.json(), event.households.count()

    inline = list(answers())
    assert [(status, kept) for status, _, kept in inline] == [
        (200, 0),
        (200, 3),
        (200, 3),
        (400, 3),
    ]
    all_long()
    assert list(answers()) == inline
    assert not Job.objects.exists()


def test_the_page_shows_the_same_and_imports_once_the_host_agrees(site, event, household, all_long):
    url = f"/events/{event.pk}/guests/import"

    def preview():
        page = site.post(url, {"file": upload(LIST)})
        return page.context, re.search(r"Is this your list.*</form>", page.text, re.S)[0]

    _, inline = preview()
    assert "Familia Ríos" in inline and "None" not in inline
    all_long()
    context, by_worker = preview()
    assert by_worker == inline
    agreed = {"list": context["signed"], "import": ""}
    assert site.post(url, agreed).status_code == 200
    assert event.households.count() == 1
    assert site.post(url, agreed | {"seen": context["seen"]}).status_code == 302
    assert event.households.count() == 4
