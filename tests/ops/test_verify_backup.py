import json
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from apps.core.errors import AppError
from apps.ops.backups.backup import back_up
from apps.ops.backups.restore import restore
from apps.ops.backups.verify import verified


@pytest.fixture
def backup(user, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    default_storage.save("materials/notes.txt", ContentFile(b"A half is one of two parts."))
    back_up(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def rewritten(path, **changes):
    """A sound zip with these entries replaced, or left out if None."""
    with ZipFile(path) as old, ZipFile(path.with_name("changed.zip"), "w") as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if data is not None:
                new.writestr(name, data)
    return path.with_name("changed.zip")


def refusal(action, path):
    with pytest.raises(AppError) as refused:
        action(path)
    return refused.value.code


def test_a_backup_counts_what_it_holds(backup):
    manifest = verified(backup)
    assert (manifest.rows["accounts_user"], manifest.files) == (1, 1)


def test_a_damaged_backup_is_refused(backup):
    whole = backup.read_bytes()
    for name in ("database/accounts_user.jsonl", "files/materials/notes.txt", "keys/fernet.key"):
        assert refusal(verified, rewritten(backup, **{name: None})) == "damaged"
    assert refusal(verified, rewritten(backup, **{"keys/fernet.key": "short"})) == "damaged"
    assert refusal(verified, rewritten(backup, **{"peldano.json": None})) == "not_a_backup"
    for data in (b"", b"Dear diary", whole[: len(whole) // 2], whole.replace(b"A half", b"A calf")):
        backup.write_bytes(data)
        assert refusal(verified, backup) == "damaged"
    assert refusal(verified, backup.with_name("absent.zip")) == "not_found"


def test_a_path_outside_the_folder_is_refused(backup):
    for name in ("../x", "files/../../x", "/x", "files//x", "files/..\\x", "files/C:x"):
        assert refusal(verified, rewritten(backup, **{name: "x"})) == "path_outside"


def test_a_backup_of_a_newer_release_is_refused(backup):
    manifest = json.loads(verified(backup).model_dump_json())
    manifest["migrations"].append(["accounts", "0099_future"])
    newer = rewritten(backup, **{"peldano.json": json.dumps(manifest)})
    assert refusal(verified, newer) == "newer_release"


def test_a_folder_with_any_file_of_its_own_is_not_restored_into(backup, settings):
    settings.DATA_DIR = backup.parent
    with pytest.raises(AppError, match=r"it holds files/materials/notes\.txt"):
        restore(backup)


def test_a_backup_that_fails_keeps_the_earlier_one(backup, monkeypatch):
    def full_disk(*args):
        raise OSError(28, "No space left on device")

    earlier = backup.read_bytes()
    monkeypatch.setattr("shutil.copyfileobj", full_disk)
    assert refusal(back_up, backup) == "cannot_write"
    assert backup.read_bytes() == earlier
    assert {path.name for path in backup.parent.iterdir()} == {"backup.zip", "files"}


def test_a_backup_is_not_written_over_what_it_saves(db, settings):
    for path in (settings.FERNET_KEY_FILE, settings.MEDIA_ROOT / "backup.zip"):
        assert refusal(back_up, path) == "cannot_write"
