import gc
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as profiles

from tests.support.database import empty_afterwards

# Each file in tests/fixtures is a set of fixtures that any test may use.
pytest_plugins = [
    f"tests.fixtures.{path.stem}"
    for path in sorted(Path(__file__).parent.glob("fixtures/[a-z]*.py"))
]
pytest.register_assert_rewrite("tests.fixtures")

gc.set_threshold(20_000)  # as in the `peldano` command

profiles.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
profiles.load_profile("seeded")


def pytest_itemcollected(item):
    for fixture, marker in {"db": "database", "chromium": "browser"}.items():
        if fixture in item.fixturenames:
            item.add_marker(marker)


def pytest_collection_modifyitems(items):
    """Browser tests go last in their file.

    Chromium stays open until the file ends, and meanwhile Django allows queries on an event loop.
    """
    items[:] = [
        item
        for _, in_file in groupby(items, key=lambda item: item.path)
        for item in sorted(in_file, key=lambda item: "chromium" in item.fixturenames)
    ]


@pytest.fixture
def db(django_db_setup, django_db_blocker, settings, tmp_path_factory):
    """A database that really commits, since the product works in several threads.

    Its files are the test's own too, so that none is left over for the next test to find.
    """
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")
    with django_db_blocker.unblock(), empty_afterwards():
        yield
