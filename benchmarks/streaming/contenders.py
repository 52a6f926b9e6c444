"""Starting each contender as one process, and what to ask of it."""

import json
import secrets
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from benchmarks.streaming.load import Ask
from tests.support.installation import Installation

QUESTION = "A fraction is a part of a whole, like one slice of a pizza."
CHAT = {"model": "gpt-6-luna", "stream": True, "messages": [{"role": "user", "content": QUESTION}]}
OFFLINE = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS")

# One school, a token for each learner, and a new session for each turn.
_ENROL = """
import json
from apps.accounts.joining import add_user
from apps.accounts.tokens import issue_token
from apps.projects.models import Project
from apps.quotas.limits import put_on_plan
from apps.sessions.lifecycle import start_session
from django.db import transaction

learners = []
with transaction.atomic():
    for n in range({count}):
        user = add_user(f"learner{{n}}", "School")
        project = Project.objects.create(owner=user, topic="Fractions", goal="Pass the exam")
        learners.append([issue_token(user)[1], start_session(project).pk])
    put_on_plan(user.organization, "school")
print(json.dumps(learners))
"""


@dataclass(frozen=True)
class Contender:
    name: str
    pid: int
    asks: Callable[[int], list[Ask]]
    stored_replies: Callable[[], int] | None = None


def bare(upstream: str, pid: int) -> Contender:
    return Contender("Upstream", pid, lambda n: [Ask(f"{upstream}/chat/completions", "", CHAT)] * n)


@contextmanager
def peldano(name: str, site: Installation, upstream: str, turns: int) -> Iterator[Contender]:
    site.environment |= {"PELDANO_OPENAI_BASE_URL": upstream, "PELDANO_OPENAI_API_KEY": "benchmark"}
    with site:
        learners = iter(json.loads(site.python(_ENROL.format(count=turns))))
        server = site.serve()

        def asks(count: int) -> list[Ask]:
            path = server.url + "/api/sessions/{}/message/stream"
            chosen = (next(learners) for _ in range(count))
            return [Ask(path.format(pk), token, {"content": QUESTION}) for token, pk in chosen]

        def stored_replies() -> int:
            return site.sql("SELECT count(*) FROM tutoring_message WHERE role = 'assistant'")[0][0]

        yield Contender(name, server.pid, asks, stored_replies)


@contextmanager
def litellm(proxy: Installation, upstream: str) -> Iterator[Contender]:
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
        ask = Ask(f"{url}/v1/chat/completions", key, CHAT)
        yield Contender("LiteLLM", server.pid, lambda n: [ask] * n)


def _answers(url: str) -> bool:
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.HTTPError:
        return False
