"""Ollama's own API, for the fake vendors' server. A script has it once `script.ollama` is set."""

import json
from base64 import b64decode
from dataclasses import dataclass

from aiohttp import web

from tests.support.dialects import bearer
from tests.support.scripts import Recorded


@dataclass
class Installed:
    models: tuple[str, ...] = ("llama3:latest", "qwen3:8b")
    context_length: int = 32768
    capabilities: tuple[str, ...] = ("completion",)


async def describe(script, request):
    """/api/version, /api/tags and /api/show."""
    if not (installed := script.ollama):
        raise web.HTTPNotFound
    answers = {
        "version": {"version": "0.24.0"},
        "tags": {"models": [{"name": name} for name in installed.models]},
        "show": {
            "model_info": {"llama.context_length": installed.context_length},
            "capabilities": installed.capabilities,
        },
    }
    return web.json_response(answers[request.match_info["what"]])


class Chat:
    streams = True

    def __init__(self, request, body):
        messages = body["messages"]
        self.asked = Recorded(
            model=body["model"],
            key=bearer(request),
            system="".join(m["content"] for m in messages if m["role"] == "system"),
            messages=[m for m in messages if m["role"] != "system"],
            schema=body.get("format"),
            images=[b64decode(image) for m in messages for image in m.get("images", ())],
            max_tokens=body["options"]["num_predict"],
        )

    @classmethod
    def error(cls, answer, key):
        return answer.status or 500, {"error": "It failed."}

    def opening(self, usage):
        return b""

    def piece(self, text, **more):
        return json.dumps({"message": {"content": text}, "done": False} | more).encode() + b"\n"

    def closing(self, finish, usage):
        counts = {"prompt_eval_count": usage.input, "eval_count": usage.output}
        return self.piece("", done=True, done_reason=finish, **counts)
