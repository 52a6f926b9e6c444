import httpx
import pytest

from tests.fixtures.learning import Learner

pytestmark = pytest.mark.processes


def test_a_new_folder_is_served_with_a_link_for_its_first_user(install):
    server = install().serve()
    link = server.says(r"one-time link:\n(\S+)\n")[1]
    assert 'type="password"' in httpx.get(link, trust_env=False).text
    assert server.stop() == 0


@pytest.mark.parametrize("setup", ["embedded", "scaled"])
def test_both_set_ups_take_a_turn(request, setup, provider):
    site = request.getfixturevalue(setup)
    provider.replies("Halves first.")
    learner = Learner(site.serve().url, site.token)
    learner.start()
    assert learner.send("Hello")["assistant_message"]["content"] == "Halves first."
