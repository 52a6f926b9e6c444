"""The plugin from docs/internals/add-a-provider.md, by its entry point, and the other forms."""

import json
import re
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from apps.providers import registry
from apps.providers.errors import Failure
from apps.providers.hooks import hookimpl
from apps.providers.routes import routes_for
from apps.providers.types import Finish, Message, Request, Result, Route, Usage
from tests.support.asking import ask, failure_of

GUIDE = Path(__file__).parents[2] / "docs/internals/add-a-provider.md"


class Acme(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200 if self.headers["X-Key"] == "acme-key" else 401)
        self.end_headers()
        answer = {"text": f"I am {asked['model']}.", "cut": False, "read": 4, "written": 3}
        self.wfile.write(json.dumps(answer).encode())


@pytest.fixture(autouse=True)
def _fresh_registry():
    yield
    registry.plugins.cache_clear()
    registry.providers.cache_clear()
    sys.modules.pop("peldano_acme", None)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL))
    [(name, module)] = tomllib.loads(blocks["toml"])["project"]["entry-points"]["peldano"].items()
    about = tmp_path / "peldano_acme-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: peldano-acme\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[peldano]\n{name} = {module}\n")
    (tmp_path / f"{module}.py").write_text(blocks["python"])
    monkeypatch.syspath_prepend(tmp_path)
    registry.plugins.cache_clear()
    registry.providers.cache_clear()
    with HTTPServer(("127.0.0.1", 0), Acme) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("PELDANO_ACME_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("PELDANO_ACME_API_KEY", "acme-key")
        yield tmp_path / f"{module}.py"
        server.shutdown()


def question(route):
    return Request(route, "You teach.", (Message("user", "Who are you?"),), 50)


def test_the_documented_plugin_answers_beside_the_others(installed, user, provider):
    openai, acme = routes_for(user)
    assert ask(question(acme)) == ["I am small.", Result("I am small.", Finish.STOP, Usage(4, 3))]
    assert ask(question(openai))[-1].text.startswith("Let us")


def test_its_failures_are_in_plain_words(installed, user, monkeypatch):
    monkeypatch.setenv("PELDANO_ACME_API_KEY", "wrong")
    assert failure_of(question(routes_for(user)[0])).detail.startswith("Acme did not accept")


def test_it_is_not_handed_another_providers_key(installed, user, vendors):
    vendors.connect("openai", model="acme/small")
    assert routes_for(user, "openai")[0].model == "gpt-6-luna"


def test_a_broken_plugin_does_not_take_the_others_down(installed, user, provider):
    installed.write_text("import no_such_module")
    assert [route.provider for route in routes_for(user)] == ["openai"]


def test_a_plugin_may_have_only_the_async_hook_and_its_crash_leaks_nothing(caplog):
    async def answer(route):
        if route.api_key:
            raise ValueError(route.api_key)
        return Result("a\0b", Finish.STOP)

    class Plugin:
        @hookimpl
        def ai_complete_async(self, request):
            return answer(request.route) if request.route.model == "other/one" else None

    registry.plugins().register(Plugin())
    assert ask(question(Route("other", "other/one"))) == ["ab", Result("ab", Finish.STOP)]
    assert failure_of(question(Route("other", "other/two"))).failure == Failure.UNKNOWN_MODEL
    crash = failure_of(question(Route("other", "other/one", "sk-secret")))
    assert crash.failure == Failure.SERVER_ERROR
    assert "sk-secret" not in crash.detail + caplog.text
