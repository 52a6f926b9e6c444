import io
import shutil
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from apps.core.errors import AppError
from apps.providers.local.files import DEFAULT
from apps.providers.local.pull import pull
from apps.providers.routes import routes_for
from tests.support.hub import MEGABYTE


def quietly(done, size):
    pass


def interrupted(hub):
    hub.breaks_at = 2 * MEGABYTE
    with pytest.raises(AppError, match="goes on where it stopped"):
        pull(DEFAULT, quietly)
    assert not DEFAULT.path.exists()
    hub.breaks_at, hub.starts = None, []


def run(*arguments):
    output = io.StringIO()
    call_command("model", "pull", *arguments, stdout=output)
    return output.getvalue()


def test_after_the_command_the_model_is_in_use(hub, user):
    output = run()
    assert "50%" in output and "100%" in output
    assert DEFAULT.path.read_bytes() == hub.content
    assert [route.model for route in routes_for(user)] == ["local/Qwen3-4B"]
    run()
    assert hub.starts == [0]


def test_a_broken_download_goes_on_where_it_stopped(hub):
    interrupted(hub)
    assert pull(DEFAULT, quietly).read_bytes() == hub.content
    assert hub.starts == [2 * MEGABYTE]


def test_a_server_without_ranges_starts_again(hub):
    interrupted(hub)
    hub.knows_ranges = False
    assert pull(DEFAULT, quietly).read_bytes() == hub.content


def test_halves_of_two_versions_are_not_joined(hub, models_folder):
    interrupted(hub)
    hub.holds(hub.content[::-1])
    assert pull(DEFAULT, quietly).read_bytes() == hub.content
    assert not list(models_folder.glob("*.part"))


def test_a_damaged_download_is_thrown_away(hub, models_folder):
    hub.content = hub.content[::-1]
    with pytest.raises(AppError, match="damaged"):
        pull(DEFAULT, quietly)
    assert not list(models_folder.glob("*.gguf*"))


def test_a_full_disk_is_noticed_before_the_download(hub, monkeypatch):
    full = SimpleNamespace(free=MEGABYTE, total=1000 * MEGABYTE)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: full)
    with pytest.raises(AppError, match="Make some room"):
        pull(DEFAULT, quietly)
    assert not hub.starts


def test_when_the_default_cannot_be_had_the_command_offers_tiny(hub):
    hub.status = 403
    with pytest.raises(CommandError, match=r"could not be downloaded.*model pull tiny"):
        run()


def test_tiny_is_downloaded_once_for_all_data_folders(tiny_model, hub, user):
    assert "too small to teach" in run("tiny")
    assert routes_for(user)[0].is_tiny
    assert not hub.starts
