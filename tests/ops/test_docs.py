import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

from apps.accounts.tokens import issue_token
from tests.fixtures.learning import verdict

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/**/*.md"))


def links(page):
    """(file, anchor) for each link to a file of the repository, outside code."""
    tokens = [child for token in parse(page) for child in token.children or []]
    targets = [token.attrs.get("href") or token.attrs.get("src") for token in tokens]
    local = [urlsplit(target) for target in targets if target and "://" not in target]
    return [((page.parent / (url.path or page.name)).resolve(), url.fragment) for url in local]


def anchors(page):
    """As GitHub derives them from the headings."""
    titles = [text.content for tag, text in pairwise(parse(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def test_the_api_example_runs(server, user, provider):
    provider.replies("Right.").replies("Yes, the same.").answers(verdict(), times=None)
    blocks = parse(ROOT / "docs/reference/api.md")
    example = next(block.content for block in blocks if block.info == "python")
    environment = {**os.environ, "PELDANO_URL": server, "PELDANO_TOKEN": issue_token(user)[1]}
    printed = subprocess.check_output([sys.executable, "-c", example], env=environment, text=True)
    assert printed == "Right.\nStep 2\nYes, the same.\nTurns left today: 498\n"


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [anchor for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {file for file, _ in links(README)} == set()
    linked = {file for page in [README, *PAGES] for file, _ in links(page)}
    assert set(ROOT.glob("docs/images/*")) - linked == set()
