"""Backup and restore as real commands, on both databases and from one to the other."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing
from zipfile import ZipFile

import pytest
from cryptography.fernet import Fernet

from apps.core.secrets import new_secret
from tests.fixtures.learning import Learner, verdict
from tests.support import drills

pytestmark = pytest.mark.processes
NOTES = "Año uno: a half is one of two equal parts."
STAFF_EDITS = """
from apps.accounts.models import User
from apps.prompts.editing import put_in_force
from apps.prompts.models import Prompt
from apps.quotas.models import Plan
shipped = Prompt.objects.get(key="sessions.rules").shipped
put_in_force("sessions.rules", shipped + " Always mention ñandúes.", User.objects.get())
Plan.objects.filter(slug="school").update(daily_turns=77, monthly_budget="12.3456")
Plan.objects.filter(slug="free").delete()
"""


def tables_in(path):
    with ZipFile(path) as archive:
        return {
            name: [json.loads(line) for line in archive.read(name).splitlines()]
            for name in archive.namelist()
            if name.startswith("database/")
        }


def sorted_rows(tables):
    """Each database has its own order for text."""
    return {name: sorted(json.dumps(r, sort_keys=True) for r in t) for name, t in tables.items()}


def test_an_embedded_installation_moves_to_postgresql_and_back(
    embedded, install, postgres, redis_server, vendors, provider, tmp_path
):
    provider.replies("Halves come first.").answers(verdict(), times=None)
    stored_key_only = vendors.environment("openai", key="")
    embedded.environment.update(stored_key_only)
    embedded.python(STAFF_EDITS)
    server = embedded.serve()
    learner = Learner(server.url, embedded.token)
    learner.http.patch(
        "/api/providers/openai?scope=organization", json={"api_key": "sk-of-the-class"}
    )
    project_id = learner.start()["session"]["project_id"]
    learner.send("¿Qué es un medio? 🍕")
    upload = learner.http.post(
        f"/api/projects/{project_id}/materials", files={"file": ("notes.txt", NOTES.encode())}
    )
    drills.completed(learner, upload.json()["job_id"])
    transcript, ledger = learner.transcript(), learner.ledger()

    # The steps of docs/reference/scaling.md.
    assert server.stop() == 0
    embedded.sql("UPDATE sqlite_sequence SET seq = 41 WHERE name = 'accounts_user'")  # deletions
    embedded.run("backup", tmp_path / "move.zip")
    scaled = install(
        DATABASE_URL=postgres.new_database(),
        REDIS_URL=redis_server.url,
        **stored_key_only,
    )
    scaled.run("restore", tmp_path / "move.zip")
    learner.http.base_url = scaled.serve().url

    scaled.run("backup", tmp_path / "again.zip")
    before, after = tables_in(tmp_path / "move.zip"), tables_in(tmp_path / "again.zip")
    assert sorted_rows(after) == sorted_rows(before)
    assert (learner.transcript(), learner.ledger()) == (transcript, ledger)
    assert learner.quota()["daily_limit"] == 77
    assert scaled.sql("SELECT slug FROM quotas_plan ORDER BY 1") == [("school",), ("standard",)]
    [(name,)] = scaled.sql("SELECT file FROM materials_document")
    assert (scaled.data / "files" / name).read_text() == NOTES

    # New rows get new ids, the stored key still opens, and the staff's prompt is in force.
    assert learner.send("¿Y un tercio?")["assistant_message"]["id"] > transcript[-1]["id"]
    asked = [request for request in provider.requests if not request.schema][-1]
    assert (asked.key, "Always mention ñandúes." in asked.system) == ("sk-of-the-class", True)

    refused = install(DATABASE_URL=scaled.environment["DATABASE_URL"]).attempt(
        "restore", tmp_path / "move.zip"
    )
    assert (refused.returncode, "it has users" in refused.stderr) == (1, True)
    back = install(PELDANO_FERNET_KEY=(own_key := new_secret()))
    back.run("restore", tmp_path / "again.zip")
    assert back.sql("SELECT seq FROM sqlite_sequence WHERE name = 'accounts_user'") == [(41,)]
    everything = "SELECT * FROM tutoring_message, generations_generation"
    assert back.sql(everything) == embedded.sql(everything)
    [(encrypted,)] = back.sql("SELECT encrypted_key FROM providers_connection")
    assert Fernet(own_key).decrypt(encrypted) == b"sk-of-the-class"


def test_a_backup_and_a_rotation_do_not_disturb_a_lesson(
    embedded, install, vendors, provider, tmp_path
):
    gate = threading.Event()
    provider.replies("Halves come first.", gate=gate).answers(verdict(), times=None)
    embedded.environment.update(vendors.environment("openai", key=""))
    learner = Learner(embedded.serve(PELDANO_PROVIDER_TIMEOUT="300").url, embedded.token)
    learner.http.patch(
        "/api/providers/openai?scope=organization", json={"api_key": "sk-of-the-class"}
    )
    learner.start()
    old_key = (embedded.data / "fernet.key").read_text()

    with learner.streaming(content="What is a half?") as response:
        events = drills.first_words(response)
        embedded.run("rotatekey")
        embedded.run("backup", tmp_path / "live.zip")
        gate.set()
        assert dict(events)["done"]["assistant_message"]["content"] == "Halves come first."

    assert not (embedded.data / "fernet.key").read_text().startswith(old_key.strip())
    assert learner.send("And a third?")["ai_error"] is None
    assert {request.key for request in provider.requests} == {"sk-of-the-class"}
    assert (tmp_path / "live.zip").stat().st_mode & 0o777 == 0o600

    restored = install()
    restored.run("restore", tmp_path / "live.zip")
    assert restored.sql("SELECT content FROM tutoring_message") == [("What is a half?",)]
    assert restored.sql(drills.UNSETTLED) == []
    drills.assert_books_balance(restored)
    for name in ("secret.key", "fernet.key"):
        assert (restored.data / name).read_text() == (embedded.data / name).read_text()
        assert (restored.data / name).stat().st_mode & 0o777 == 0o600


def test_an_upgrade_copies_the_database_first_and_restores_an_older_backup(
    embedded, install, tmp_path
):
    """Without Django's table of logins, the folder is as an earlier release left it."""
    embedded.sql("DROP TABLE django_session")
    embedded.sql("DELETE FROM django_migrations WHERE app = 'sessions'")
    embedded.run("backup", tmp_path / "older.zip")
    assert not (embedded.data / "backups").exists()

    upgraded = embedded.attempt("token", "ana")

    [copy] = (embedded.data / "backups").iterdir()
    assert str(copy) in upgraded.stderr
    assert copy.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(copy)) as old:
        assert old.execute("SELECT username FROM accounts_user").fetchall() == [("ana",)]
        assert not old.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()
    later = install()
    later.run("restore", tmp_path / "older.zip")
    for site in (embedded, later):
        assert site.sql("SELECT count(*) FROM django_session") == [(0,)]
        assert site.sql("SELECT username FROM accounts_user") == [("ana",)]


def test_a_restore_that_fails_or_is_refused_changes_nothing(embedded, install, tmp_path):
    def contents(site):
        files = (path for path in site.data.rglob("*") if path.is_file())
        return {p: p.read_bytes() for p in files if "run" not in p.relative_to(site.data).parts}

    embedded.run("backup", tmp_path / "good.zip")
    before = contents(embedded)
    refused = embedded.attempt("restore", tmp_path / "good.zip")
    assert refused.returncode == 1
    assert "is not empty" in refused.stderr
    assert contents(embedded) == before

    with ZipFile(tmp_path / "good.zip") as good, ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            data = good.read(name)
            bad.writestr(name, data.replace(b"[1,", b"[9,") if "accounts_user." in name else data)
    target = install()
    failed = target.attempt("restore", tmp_path / "bad.zip")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "Nothing was restored" in failed.stderr
    assert {path.name for path in contents(target)} == {"secret.key", "fernet.key"}


def test_the_wrong_folder_never_replaces_a_good_backup(embedded, install, tmp_path):
    nightly = tmp_path / "nightly.zip"
    nightly.touch()
    embedded.run("backup", nightly)
    good = nightly.read_bytes()
    mistyped = install()

    def refusal(site):
        done = site.attempt("backup", nightly)
        assert (done.returncode, nightly.read_bytes()) == (1, good)
        return done.stderr

    assert "no site in" in refusal(mistyped) and not mistyped.data.exists()
    (mistyped.data / "run").mkdir(parents=True)
    assert "no site in" in refusal(mistyped)
    shutil.copy(embedded.data / "peldano.sqlite3", mistyped.data)
    assert "another site" in refusal(mistyped)
