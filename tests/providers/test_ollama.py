"""Ollama: an imitation for its rules, and the real one where it is installed."""

import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.console.connections.connect import try_route
from apps.providers import capabilities, ollama
from apps.providers.types import Message, Request, Route
from tests.fixtures.learning import eventually
from tests.support.asking import ask, failure_of
from tests.support.ollama import Installed


@pytest.fixture
def server(vendors):
    script = vendors.scripts["compatible"]
    script.ollama = Installed()
    return script


@pytest.fixture
def route(vendors, server):
    return Route("compatible", "compatible/llama3", "", vendors.url_for("compatible"))


def saying(route, text, images=()):
    return Request(route, "Teach.", (Message("user", text, images),), 4)


def contexts(server):
    return [asked.body["options"]["num_ctx"] for asked in server.requests]


def test_the_context_grows_with_the_prompt_and_never_shrinks(server, route):
    for words in (1, 6000, 1, 60_000):
        ask(saying(route, "word " * words))
    assert contexts(server) == [8192, 16384, 16384, 32768]
    body = server.requests[0].body
    assert (body["think"], body["truncate"]) == (False, False)
    assert capabilities.serves_one_at_a_time(route)


def test_a_context_that_proves_too_small_is_doubled_up_to_the_models_own(server, route):
    server.refuses(lambda body: True, "the input length exceeds the context length")
    assert failure_of(saying(route, "Hi")).code == "too_long"
    assert contexts(server) == [8192, 16384, 32768]


def test_pictures_go_only_to_a_model_with_vision(server, route):
    assert failure_of(saying(route, "Look", (b"jpeg",))).code == "no_pictures"
    capabilities.forget(route)
    server.ollama.capabilities = ("completion", "vision")
    ask(saying(route, "Look", (b"jpeg",)))
    assert [asked.images for asked in server.requests] == [[b"jpeg"]]


def test_loading_the_model_is_no_stall_but_endless_silence_is(server, route, settings):
    ask(saying(route, "Hi"))
    settings.PROVIDER_TIMEOUT = 0.3
    server.replies("Late.", delay=0.5)
    assert ask(saying(route, "Hi"))[-1].text == "Late."
    settings.PROVIDER_TIMEOUT = 0.1
    server.replies(delay=60)
    assert failure_of(saying(route, "Hi")).code == "timeout"
    assert server.requests[-1].wait_for_hang_up()


def test_calls_that_start_together_all_use_its_api(server, route):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ask, [saying(route, "Hi")] * 4))
    assert contexts(server) == [8192] * 4


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("0.0.0.0", "http://localhost:11434/v1"),
        (":8080", "http://localhost:8080/v1"),
        ("https://models.example", "https://models.example/v1"),
        ("host:port", ""),
    ],
)
def test_ollamas_own_variable_says_where_it_listens(monkeypatch, host, address):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert ollama.local_address() == address


@pytest.fixture
def real_ollama(request, tmp_path):
    """The address of a real Ollama that has the tiny model, and a default context of 512."""
    if not (program := shutil.which("ollama")):
        pytest.skip("ollama is not on the PATH; conda-forge has it.")
    model = request.getfixturevalue("tiny_model").path
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": "512",
    }
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (tmp_path / "Modelfile").write_text(f"FROM {model}\nPARAMETER num_thread 1\n")
    with subprocess.Popen([program, "serve"], **quiet) as process:
        try:
            eventually(lambda: ollama.installed_models(f"http://{host}/v1") is not None)
            subprocess.run([program, "create", "tiny"], cwd=tmp_path, check=True, **quiet)
            yield f"http://{host}/v1"
        finally:
            process.terminate()


def test_the_real_ollama_reads_a_prompt_longer_than_its_default_context(real_ollama, user):
    assert ollama.installed_models(real_ollama) == ["tiny:latest"]
    route = Route("compatible", "compatible/tiny", "", real_ollama)
    try_route(user, route)
    assert capabilities.serves_one_at_a_time(route) and not capabilities.can_see(route)
    assert ask(saying(route, "word " * 600))[-1].usage.input > 600
    assert failure_of(saying(route, "word " * 9000)).code == "too_long"
    missing = Route("compatible", "compatible/absent", "", real_ollama)
    assert failure_of(saying(missing, "Hi")).code == "unknown_model"
