import pytest

from apps.prompts import sync
from apps.prompts.shipped import shipped_texts
from tests.fixtures.people import site_as


@pytest.fixture
def upgrade(db, monkeypatch):
    """Installs a release that ships these texts as well as, or in place of, today's."""

    def install(texts):
        monkeypatch.setattr(sync, "shipped_texts", lambda: shipped_texts() | texts)
        return sync.sync_prompts()

    return install


@pytest.fixture
def greeting(upgrade):
    """The key of a shipped prompt that has placeholders."""
    upgrade({"demo.greeting": "Greet {{name}} warmly.\nThe topic is {{topic}}."})
    return "demo.greeting"


@pytest.fixture
def staff_site(staff):
    return site_as(staff)
