"""Finding an Ollama server, and asking it about its models."""

import asyncio
import math
import os
import shutil
import time
from typing import Any
from urllib.parse import urlsplit

from apps.providers.capabilities import capabilities_of
from apps.providers.types import Route

DEFAULT_PORT = 11434
PROBE_TIMEOUT = 3.0  # seconds
PROBE_AGAIN_AFTER = 60.0  # seconds, when a server was slow or failing

_probes: dict[tuple[str, str], asyncio.Task[None]] = {}


def api_root(address: str) -> str:
    return address.rstrip("/").removesuffix("/v1")


def local_address() -> str:
    """Where Ollama listens, if there is a sign that this machine has it."""
    host = os.environ.get("OLLAMA_HOST", "").strip()
    if not host and not shutil.which("ollama"):
        return ""
    try:
        parts = urlsplit(host if "://" in host else f"http://{host}")
        port = parts.port or ("" if "://" in host else DEFAULT_PORT)
    except ValueError:
        return ""
    name = parts.hostname or "localhost"
    if name in ("0.0.0.0", "::"):
        name = "localhost"
    name = f"[{name}]" if ":" in name else name
    return f"{parts.scheme}://{name}{f':{port}' if port else ''}/v1"


def installed_models(address: str, key: str = "") -> list[str] | None:
    """The models' names, newest first; None if no Ollama answers there."""
    try:
        models = _ask(address, key, "/api/tags").get("models")
    except (ConnectionError, TimeoutError):
        return None
    if not isinstance(models, list):
        return None
    return [str(model["name"]) for model in models if isinstance(model, dict) and "name" in model]


async def recognise(route: Route) -> None:
    """Note in the route's capabilities whether Ollama serves it. Callers share one probe."""
    if capabilities_of(route).probe_after > time.monotonic():
        return
    key = route.base_url, route.model
    if key not in _probes:
        _probes[key] = asyncio.create_task(asyncio.to_thread(_probe, route))
        _probes[key].add_done_callback(lambda _task: _probes.pop(key))
    await asyncio.shield(_probes[key])


def _probe(route: Route) -> None:
    known = capabilities_of(route)
    try:
        if "version" not in _ask(route.base_url, route.api_key, "/api/version"):
            known.probe_after = math.inf
            return
        name = route.model.partition("/")[2]
        shown = _ask(route.base_url, route.api_key, "/api/show", {"model": name})
    except ConnectionError:  # it may be starting, so the next call asks again
        return
    except TimeoutError:
        known.probe_after = time.monotonic() + PROBE_AGAIN_AFTER
        return
    info, abilities = shown.get("model_info"), shown.get("capabilities")
    if not isinstance(info, dict):  # the model may yet be pulled
        return
    lengths = [n for name, n in info.items() if name.split(".")[1:] == ["context_length"]]
    known.max_context = next((n for n in lengths if isinstance(n, int) and n > 0), None)
    if isinstance(abilities, list):
        known.sees, known.thinks = "vision" in abilities, "thinking" in abilities
    known.is_ollama, known.probe_after = True, math.inf


def _ask(address: str, key: str, path: str, body: Any = None) -> dict[str, Any]:
    """The JSON object that the server answers with, or an empty one if it has no such API."""
    import httpx2

    try:
        response = httpx2.request(
            "POST" if body else "GET",
            api_root(address) + path,
            json=body,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=PROBE_TIMEOUT,
            trust_env=urlsplit(address).hostname not in ("localhost", "127.0.0.1"),
            verify=address.startswith("https"),  # loading certificates for plain HTTP is slow
        )
        if response.status_code in (429, 500, 502, 503, 504):
            raise TimeoutError
        answer = response.json() if response.is_success else {}
    except httpx2.TimeoutException:
        raise TimeoutError from None
    except (httpx2.HTTPError, httpx2.InvalidURL):
        raise ConnectionError from None
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}
