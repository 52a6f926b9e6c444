import pytest

from apps.standalone.bundle import write_bundle
from tests.support.private_mode import Host, Tab


@pytest.fixture
def host(tmp_path):
    server = Host(tmp_path)
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def publish(db, tmp_path, host, open_browser, vendors):
    """Exports private mode below a sub-path of the host, and gives a new browser's tab for it."""

    def publish_(**options):
        write_bundle(tmp_path / "some" / "tutor")
        return Tab(open_browser(**options), f"{host.origin}/some/tutor/", vendors)

    return publish_


@pytest.fixture
def tab(publish):
    return publish()
