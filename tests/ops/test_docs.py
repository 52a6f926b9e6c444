import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from apps.accounts.tokens import issue_token
from tests.fixtures.learning import verdict

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_api_example_runs(server, user, provider):
    provider.replies("Right.").replies("Yes, the same.").answers(verdict(), times=None)
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/reference/api.md").read_text(), re.DOTALL)[1]
    environment = {**os.environ, "PELDANO_URL": server, "PELDANO_TOKEN": issue_token(user)[1]}
    printed = subprocess.check_output([sys.executable, "-c", example], env=environment, text=True)
    assert printed == "Right.\nStep 2\nYes, the same.\nTurns left today: 498\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    targets = re.findall(r"\]\((?!https?:|/|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()
