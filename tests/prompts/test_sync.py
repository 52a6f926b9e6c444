from types import SimpleNamespace

import pytest
from django.core.management import call_command

from apps.ops.prepare import prepare_database
from apps.prompts import shipped
from apps.prompts.editing import put_in_force
from apps.prompts.library import prompt
from apps.prompts.models import Prompt
from apps.prompts.sync import sync_prompts

CELL = "cell.deductive.1.en"


def test_staff_edits_survive_an_upgrade(upgrade, staff):
    put_in_force(CELL, "Our own opening.", staff)
    assert upgrade({CELL: "A new opening.", "cell.deductive.2.en": "A new task."}) == 2

    row = Prompt.objects.get(pk=CELL)
    assert (row.text, row.shipped, row.state) == ("Our own opening.", "A new opening.", "outdated")
    assert row.edits.get().author == staff
    assert prompt("cell.deductive.2.en") == "A new task."


def test_an_edit_outlives_a_release_that_drops_its_prompt(upgrade, staff):
    upgrade({"demo.old": "Shipped."})
    put_in_force("demo.old", "Ours.", staff)
    upgrade({})
    assert Prompt.objects.get(pk="demo.old").state == "retired"
    assert upgrade({}) == 0

    upgrade({"demo.old": "Shipped."})
    row = Prompt.objects.get(pk="demo.old")
    assert (row.text, row.state) == ("Ours.", "edited")


def test_an_ordinary_start_reads_once_and_writes_nothing(db, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert sync_prompts() == 0


@pytest.mark.parametrize("command", ["start", "syncprompts", "migrate"])
def test_an_empty_table_is_filled(db, command):
    Prompt.objects.all().delete()
    prepare_database() if command == "start" else call_command(command, verbosity=0)
    assert Prompt.objects.filter(key__startswith="cell.").count() == 126


def test_a_prompt_file_is_named_for_its_apps_folder(db, tmp_path, monkeypatch):
    folder = tmp_path / "quizzes" / "prompts"
    folder.mkdir(parents=True)
    (folder / "ask.md").write_bytes("\ufeff¿Qué es\r\n{{topic}}?\r\n".encode())
    app = SimpleNamespace(path=str(folder.parent), label="another_label")
    monkeypatch.setattr(shipped, "apps", SimpleNamespace(get_app_configs=lambda: [app]))
    sync_prompts()
    assert prompt("quizzes.ask", topic="un límite") == "¿Qué es\nun límite?"
