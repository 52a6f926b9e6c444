"""How the SDKs' requests travel, and how their streams are read under load."""

import asyncio
import gzip
from contextlib import asynccontextmanager

import httpx2
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from apps.core import loop
from apps.providers import stream_batching
from apps.providers.plugins.transport import Transport, proxy_for
from tests.fixtures.learning import verdict


@pytest.fixture(autouse=True)
def proxies(monkeypatch):
    """The proxy settings in force, in place of this machine's."""
    for name in ("http", "https", "all", "no"):
        for variable in (f"{name}_proxy", f"{name.upper()}_PROXY"):
            monkeypatch.delenv(variable, raising=False)
    proxy_for.cache_clear()
    yield lambda **values: [monkeypatch.setenv(name, value) for name, value in values.items()]
    proxy_for.cache_clear()


@asynccontextmanager
async def serving(handler):
    async with RawTestServer(handler) as server, httpx2.AsyncClient(transport=Transport()) as http:
        yield http, server.port


def run(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, loop.current()).result(30)


@pytest.mark.parametrize(
    ("host", "proxy"),
    [("api.example.org", "http://proxy.test:3128"), ("llm.school.test", None), ("127.0.0.1", None)],
)
def test_the_proxy_is_used_but_for_exceptions_and_loopback(proxies, host, proxy):
    proxies(HTTPS_PROXY="proxy.test:3128", NO_PROXY=".school.test")
    assert proxy_for("https", host) == proxy


def test_a_request_goes_through_the_proxy(proxies):
    async def proxy(request):
        return web.Response(text=request.raw_path)

    async def ask():
        async with serving(proxy) as (http, port):
            proxies(HTTP_PROXY=f"http://127.0.0.1:{port}")
            return (await http.post("http://models.test/v1/chat")).text

    assert run(ask()) == "http://models.test/v1/chat"


def test_a_packed_answer_is_unpacked_once():
    async def answer(request):
        return web.Response(body=gzip.compress(b"Hello"), headers={"Content-Encoding": "gzip"})

    async def ask():
        async with serving(answer) as (http, port):
            return (await http.get(f"http://127.0.0.1:{port}")).text

    assert run(ask()) == "Hello"


def test_the_end_of_a_stream_does_not_wait_for_the_next_batch(learner, provider, monkeypatch):
    monkeypatch.setattr(stream_batching, "BUSY", 1)
    monkeypatch.setattr(stream_batching, "_wake_all", lambda waiting: None)  # no batch ever comes
    monkeypatch.setattr(stream_batching, "_waiting", {True: [], False: []})
    provider.answers(verdict(), pace=0.002).replies("One, two and three.", pace=0.002)
    assert learner.send("5/6")["assistant_message"]["content"] == "One, two and three."


def test_a_cookie_is_never_sent_back():
    async def answer(request):
        return web.Response(text=request.headers.get("Cookie", ""), headers={"Set-Cookie": "a=1"})

    async def ask():
        async with serving(answer) as (http, port):
            return [(await http.get(f"http://localhost:{port}")).text for _ in range(2)]

    assert run(ask()) == ["", ""]
