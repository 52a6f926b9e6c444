"""The real tiny model, in the real llama.cpp."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import aclosing
from dataclasses import replace

import httpx
import httpx2
import pytest

from apps.core import loop
from apps.providers import calls
from apps.providers.context import within_context
from apps.providers.errors import Failure
from apps.providers.registry import plugins
from apps.providers.routes import routes_from
from apps.providers.types import Finish, Message, Request, Route
from tests.support.asking import ask, failure_of


@pytest.fixture
def question(local_model):
    asked = Message("user", "What is the capital of France?")
    return Request(routes_from({})[0], "Answer briefly.", (asked,), 12)


@pytest.fixture
def child():
    return plugins().get_plugin("local").server


def test_it_streams_an_answer_with_its_usage(question):
    *pieces, result = ask(replace(question, max_tokens=3))
    assert "".join(pieces) == result.text != ""
    assert result.usage.input + result.usage.cache_read > 10
    assert 0 < result.usage.output <= 3


def test_the_converted_weights_still_know_things(question, child):
    route = child.serving(question.route)
    answer = httpx.post(
        f"{route.base_url}/completions",
        headers={"Authorization": f"Bearer {route.api_key}"},
        json={"prompt": "Monday, Tuesday, Wednesday,", "max_tokens": 3, "temperature": 0},
        timeout=60,
    )
    assert answer.json()["choices"][0]["text"] == " Thursday, Friday"


def test_it_follows_a_schema(question):
    schema = {"type": "object", "properties": {"advance": {"type": "boolean"}}}
    result = ask(replace(question, schema=schema, max_tokens=60))[-1]
    assert result.finish == Finish.STOP
    assert json.loads(result.text)["advance"] in (True, False)


def test_requests_take_turns_and_one_that_gives_up_frees_its_place(question):
    order = []

    async def read(name):
        async for _piece in calls.stream(question):
            order.append(name)

    async def crowd():
        async with aclosing(calls.stream(replace(question, max_tokens=500))) as first:
            await anext(first)
            waiting = [asyncio.create_task(read(name)) for name in "abc"]
            await asyncio.sleep(0.05)
            waiting[1].cancel()
        await asyncio.wait(waiting)

    loop.spawn(crowd()).result()
    assert order == sorted(order) and set(order) == {"a", "c"}


def test_no_request_is_sent_on_a_connection_that_llama_cpp_is_closing(question, child):
    ask(question)
    route = child.serving(question.route)
    client = plugins().get_plugin("local").client.signed(route.api_key, route.base_url)
    answer = loop.spawn(client.get("/models", cast_to=httpx2.Response)).result()
    assert answer.headers["Connection"] == "close"


def test_it_starts_again_after_a_crash(question, child):
    ask(question)
    child.process.kill()
    child.process.wait()
    assert ask(question)[-1].usage.output


def test_its_port_is_closed_to_others(question, child):
    address = child.serving(question.route).base_url
    answer = httpx.post(f"{address}/completions", json={"prompt": "Hi"}, timeout=60)
    assert answer.status_code == 401


def test_what_it_cannot_read_is_not_an_outage(question):
    picture = replace(question, messages=(Message("user", "Look", (b"\xff\xd8",)),))
    long = replace(question, messages=(Message("user", "1 2 " * 5000),))
    assert failure_of(picture).failure == Failure.NO_PICTURES
    assert failure_of(long).failure == Failure.TOO_LONG


def test_a_file_that_is_no_model_is_said_to_be_so(question, tmp_path):
    (tmp_path / "notes.gguf").write_text("not a model")
    route = Route("local", "local/notes", base_url=str(tmp_path / "notes.gguf"))
    assert failure_of(replace(question, route=route)).failure == Failure.NOT_LOADED


def test_tiny_needs_no_pull_and_dies_with_its_parent(tiny_model, tmp_path):
    program = (
        "from apps.providers.local.server import Server;"
        "from apps.providers.routes import routes_from;"
        "server = Server(); print(server.serving(routes_from({})[0]).base_url, flush=True); input()"
    )
    variables = {"PELDANO_LOCAL_MODEL": "tiny", "PELDANO_DATA_DIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", f"import django; django.setup(); {program}"],
        env=os.environ | variables | {"DJANGO_SETTINGS_MODULE": "config.settings"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as parent:
        address = parent.stdout.readline().decode().strip()
        assert httpx.get(f"{address}/health", timeout=60).is_success
        parent.kill()
    with pytest.raises(httpx.TransportError):
        for _ in range(300):
            httpx.get(f"{address}/health")
            time.sleep(0.1)


def test_a_long_conversation_loses_its_oldest_messages():
    messages = tuple(Message("user", f"{number} " + "x" * 1000) for number in range(100))
    kept = within_context(Request(Route("local", "local/tiny"), "", messages, 256), 8192).messages
    assert 10 < len(kept) < 30
    assert kept == messages[-len(kept) :]
