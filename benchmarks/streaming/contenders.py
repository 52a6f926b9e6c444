"""Starting each contender as one process, and what to ask of it."""

import json
import secrets
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import httpx

from benchmarks.streaming.load import Ask
from tests.support.installation import Installation

QUESTION = "A fraction is a part of a whole, like one slice of a pizza."
WAYS = ("API", "page", "button")
CSRF = secrets.token_hex(16)
OFFLINE = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS")

# One school, a token and a signed-in browser for each learner, and a new session for each turn.
_ENROL = """
import json
from apps.accounts.joining import add_user
from apps.accounts.tokens import issue_token
from apps.projects.models import Project
from apps.quotas.limits import put_on_plan
from apps.sessions.lifecycle import start_session
from apps.projects.syllabus import replace_syllabus
from django.db import transaction
from django.test import Client

learners = []
with transaction.atomic():
    for n in range({count}):
        user = add_user(f"learner{{n}}", "School")
        project = Project.objects.create(owner=user, topic="Fractions", goal="Pass the exam")
        replace_syllabus(project, [f"Part {{part}}" for part in range(8)])
        (browser := Client()).force_login(user)
        cookie = browser.cookies["peldano_session"].value
        learners.append([issue_token(user)[1], cookie, start_session(project).pk])
    put_on_plan(user.organization, "school")
print(json.dumps(learners))
"""


@dataclass(frozen=True)
class Contender:
    name: str
    pid: int
    asks: Callable[[int], list[Ask]]
    stored_replies: Callable[[], int] | None = None


def _chat(question: str) -> dict[str, Any]:
    return {
        "model": "gpt-6-luna",
        "stream": True,
        "messages": [{"role": "user", "content": question}],
    }


def bare(upstream: str, pid: int, question: str) -> list[Contender]:
    """One call is what a button needs. An answer needs two in a row: the check, then the reply."""
    one = Ask(f"{upstream}/chat/completions", {}, _chat(question))
    two = replace(one, before={**one.body, "response_format": {}})
    return [
        Contender("Upstream, one call", pid, lambda n: [one] * n),
        Contender("Upstream, two calls", pid, lambda n: [two] * n),
    ]


@contextmanager
def peldano(
    database: str, site: Installation, upstream: str, question: str, ways: Sequence[str], turns: int
) -> Iterator[list[Contender]]:
    """`ways` are of WAYS, and each takes this many turns."""
    site.environment |= {"PELDANO_OPENAI_BASE_URL": upstream, "PELDANO_OPENAI_API_KEY": "benchmark"}
    with site:
        learners = iter(json.loads(site.python(_ENROL.format(count=turns * len(ways)))))
        server = site.serve()

        def ask(way: str) -> Ask:
            token, cookie, pk = next(learners)
            url = f"{server.url}/api/sessions/{pk}/message/stream"
            body = {"content": question, **({"wish": "hint"} if way == "button" else {})}
            if way == "API":
                return Ask(url, {"Authorization": f"Bearer {token}"}, body)
            headers = {
                "Cookie": f"peldano_session={cookie}; csrftoken={CSRF}",
                "X-CSRFToken": CSRF,
                "Idempotency-Key": secrets.token_hex(16),
                "X-Page-After": "0",
            }
            return Ask(url, headers, body)

        def stored_replies() -> int:
            return site.sql("SELECT count(*) FROM tutoring_message WHERE role = 'assistant'")[0][0]

        def contender(way: str) -> Contender:
            name = f"Peldaño, {database}, {way}"
            return Contender(
                name, server.pid, lambda n: [ask(way) for _ in range(n)], stored_replies
            )

        yield [contender(way) for way in ways]


@contextmanager
def litellm(proxy: Installation, upstream: str, question: str) -> Iterator[Contender]:
    key = f"sk-{secrets.token_hex(16)}"
    model = {"model": "openai/gpt-6-luna", "api_base": upstream, "api_key": "benchmark"}
    config = {
        "model_list": [{"model_name": "gpt-6-luna", "litellm_params": model}],
        "general_settings": {"master_key": key},
    }
    (proxy.folder / "config.yaml").write_text(json.dumps(config))
    proxy.environment |= {
        f"LITELLM_LOCAL_{name}": "True" for name in (*OFFLINE, "POLICY_TEMPLATES")
    }
    proxy.environment |= {"LITELLM_TELEMETRY_DISABLED": "true", "HF_HUB_OFFLINE": "1"}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with proxy:
        server = proxy.start("--config", "config.yaml", "--host", "127.0.0.1", "--port", port)
        url = f"http://127.0.0.1:{port}"
        while not _answers(f"{url}/health/liveliness"):
            assert server.is_running, server.output
            time.sleep(0.5)
        ask = Ask(f"{url}/v1/chat/completions", {"Authorization": f"Bearer {key}"}, _chat(question))
        yield Contender("LiteLLM", server.pid, lambda n: [ask] * n)


def _answers(url: str) -> bool:
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.HTTPError:
        return False
