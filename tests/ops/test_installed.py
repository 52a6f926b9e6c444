"""From a new folder to a lesson. `.ci/check-wheel` runs this on the installed wheel."""

import os
import re

import httpx
import pytest

from tests.fixtures.learning import Learner, verdict
from tests.fixtures.people import PASSWORD
from tests.support import drills
from tests.support.installation import CHECKOUT, Installation

pytestmark = pytest.mark.processes
PROGRAM = [os.environ["TEST_PELDANO"]] if "TEST_PELDANO" in os.environ else CHECKOUT


def test_a_new_installation_serves_its_pages_a_turn_and_a_job(tmp_path, vendors, provider):
    provider.replies("Halves come first.").answers(verdict())
    with Installation(tmp_path, PROGRAM, **vendors.environment("openai")) as site:
        server = site.ready(site.start("--port", 0))
        link = server.says(r"one-time link:\n(\S+)\n")[1]
        with httpx.Client(base_url=server.url, timeout=90, trust_env=False) as browser:
            spanish = browser.get("/login", headers={"Accept-Language": "es"}).text
            assert "Contraseña" in spanish
            sign_up(browser, link)
            for page in ("/", "/settings/models", "/admin/", "/api/docs"):
                assert_whole(browser, page)
            font = re.search(r"vendor/[^\"')]+", browser.get("/static/site.css").text)[0]
            assert browser.get(f"/static/{font}").status_code == 200

        learner = Learner(server.url, site.run("token", "ana").splitlines()[-1])
        learner.start()
        assert learner.send("Hello")["assistant_message"]["content"] == "Halves come first."
        drills.completed(learner, drills.start_import(learner)["job_id"])

        assert server.stop() == 0
        assert "GET /join/<slug:code> 200" in server.output
        assert server.output.count(link.rpartition("/")[2]) == 1
        assert not re.search("WARNING|ERROR", server.output)
        for name in ("secret.key", "fernet.key", "peldano.sqlite3"):
            assert (site.data / name).stat().st_mode & 0o777 == 0o600
        assert not (site.data / "backups").exists()


def sign_up(browser, link):
    browser.get(link)
    form = {"username": "ana", "password1": PASSWORD, "password2": PASSWORD, "password": PASSWORD}
    joined = browser.post(link, data={**form, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    assert joined.status_code == 302, joined.text


def assert_whole(browser, path):
    page = browser.get(path, follow_redirects=True)
    assert page.status_code == 200
    assert page.url.path != "/login"
    needed = set(re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text))
    assert needed
    assert [file for file in needed if browser.get(file).status_code != 200] == []
