import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from apps.prompts.models import Prompt


def export(folder):
    call_command("standalone", str(folder))
    return json.loads((folder / "session-prompts.json").read_text(encoding="utf-8"))


def test_the_export_has_the_servers_prompts_with_staff_overrides(api, tmp_path):
    Prompt.objects.filter(pk="cell.dialogic.3.es").update(override="Pregunta por qué.")
    Prompt.objects.filter(pk="sessions.rules").update(override="Be brief.")
    shipped = export(tmp_path / "new" / "folder")
    assert shipped["cells"] == api.get("/api/prompts").json()
    assert shipped["cells"]["dialogic"]["3"]["es"] == "Pregunta por qué."
    assert shipped["prompts"]["sessions.rules"] == "Be brief."
    assert shipped == Client().get("/private/session-prompts.json").json()


def test_the_operators_keys_and_addresses_stay_out_and_their_rules_go_in(
    db, tmp_path, provider, vendors, settings
):
    settings.CONFIDENCE_THRESHOLD, settings.MAX_CYCLES = 0.8, 2
    shipped = export(tmp_path)
    assert (shipped["confidence_threshold"], shipped["max_cycles"]) == (0.8, 2)
    text = json.dumps(shipped) + (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "test-key" not in text
    assert vendors.url not in text


def test_third_party_files_come_with_their_licences(db, tmp_path):
    export(tmp_path)
    scripts = list(tmp_path.glob("static/standalone/vendor/*.min.js"))
    assert scripts
    for script in scripts:
        assert script.with_name(script.name.replace("min.js", "LICENSE.txt")).stat().st_size
    assert all((folder / "LICENSE").exists() for folder in tmp_path.glob("static/vendor/*"))


def test_exporting_again_updates_the_folder_but_never_overwrites_another_site(db, tmp_path):
    export(tmp_path)
    Prompt.objects.filter(pk="sessions.open").update(override="Begin.")
    assert export(tmp_path)["prompts"]["sessions.open"] == "Begin."

    (tmp_path / "session-prompts.json").unlink()
    (tmp_path / "index.html").write_text("My blog")
    with pytest.raises(CommandError, match="another site's index"):
        export(tmp_path)
    assert (tmp_path / "index.html").read_text() == "My blog"
    with pytest.raises(CommandError, match="Could not write"):
        export(tmp_path / "index.html")


def test_the_site_serves_it_without_a_login_under_the_exports_own_policy(db, tmp_path):
    response = Client().get("/private/")
    policy = response["Content-Security-Policy"]
    assert response.status_code == 200
    assert not response.cookies
    for rule in ("script-src 'self';", "connect-src 'self' https: ", "form-action 'none'"):
        assert rule in policy
    export(tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    in_meta = re.search(r'"Content-Security-Policy" content="(.*?)"', page)[1]
    assert policy == f"{in_meta}; frame-ancestors 'none'"
    assert all('method="dialog"' in form for form in re.findall("<form[^>]*>", page))


def test_the_site_links_to_it(site):
    assert re.search(r'href="/private/".*Private mode', site.get("/").text, re.DOTALL)
