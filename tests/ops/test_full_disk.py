"""The free space is faked: no test fills a disk."""

import errno
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import OperationalError

from apps.accounts.tokens import issue_token
from apps.console.models import Export
from apps.core import disk
from apps.core.downloads import csv_download
from apps.core.limits import GB, MB
from apps.core.storage import DiskStorage
from apps.jobs.models import Job


@pytest.fixture
def free(monkeypatch):
    """`free(a, b)` makes the disk report a MB once, and b from then on."""

    def set_free(*megabytes):
        left = list(megabytes)

        def usage(path):
            return SimpleNamespace(total=50 * GB, free=(left.pop(0) if left[1:] else left[0]) * MB)

        monkeypatch.setattr(shutil, "disk_usage", usage)

    return set_free


@pytest.fixture
def upload(server, user, api):
    project = api.post("/api/projects", {"topic": "Fractions", "goal": "Pass"}).json()["id"]
    headers = {"Authorization": f"Bearer {issue_token(user)[1]}"}
    with httpx.Client(base_url=server, headers=headers, trust_env=False, timeout=60) as http:
        yield lambda size: http.post(
            f"/api/projects/{project}/materials", files={"file": ("a.txt", b"a" * size)}
        )


@pytest.mark.parametrize(
    ("size", "megabytes"),
    [(20 * MB, [5]), (20 * MB, [230]), (20 * MB, [900] * 6 + [150]), (1000, [150])],
    ids=["full", "it would not fit", "filled meanwhile", "a small file"],
)
def test_an_upload_is_refused_and_leaves_nothing(upload, free, stored_files, size, megabytes):
    free(*megabytes)
    refused = upload(size)
    assert (refused.status_code, refused.json()["code"]) == (507, "disk_full")
    assert not Job.objects.exists()
    assert not list(stored_files())


def test_a_write_that_fails_halfway_leaves_no_file(tmp_path):
    class Failing(ContentFile):
        def chunks(self):
            yield b"the first part"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(disk.DiskFull):
        DiskStorage(tmp_path).save("a.pdf", Failing(b"whole"))
    assert list(tmp_path.iterdir()) == []


def test_exports_stop_at_the_reserve(api, free, run_jobs):
    api.post("/api/me/export")
    free(150)
    run_jobs()
    assert (Job.objects.get().error_code, Export.objects.count()) == ("disk_full", 0)
    assert api.post("/api/me/export").status_code == 507
    with pytest.raises(disk.DiskFull):
        csv_download([["a" * 1000]] * 2000, "long.csv")


def test_a_backup_does_not_fill_the_sites_disk(user, free, settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    DiskStorage().save("book.pdf", ContentFile(b"a" * 2 * MB))
    free(150)
    with pytest.raises(CommandError, match="would fill"):
        call_command("backup", tmp_path / "nightly.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["files"]


def test_sqlites_own_refusal_is_recognised():
    with closing(sqlite3.connect(":memory:")) as small, pytest.raises(OperationalError) as caught:
        small.execute("PRAGMA max_page_count = 1")
        try:
            small.execute("CREATE TABLE t (a)")
        except sqlite3.OperationalError as error:
            raise OperationalError from error
    assert disk.is_full_error(caught.value)
    assert not disk.is_full_error(OperationalError())


def test_readyz_and_doctor_tell_the_truth(db, client, free, capsys):
    for megabytes, status, said in [(5000, 200, "ok"), (150, 200, "degraded"), (5, 503, None)]:
        free(megabytes)
        answer = client.get("/readyz")
        assert (answer.status_code, answer.json().get("status")) == (status, said)
    with pytest.raises(CommandError, match="disk"):
        call_command("doctor", "--only", "disk")
    assert "uploads and exports are refused" in capsys.readouterr().out
