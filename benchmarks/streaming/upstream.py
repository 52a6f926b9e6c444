"""A paced Chat Completions server: 300 ms of silence, then 50 tokens a second.

Its reply has 100 tokens or, for a request that mentions LONG, 1,000 of maths.
"""

import asyncio
import json
import socket

import uvloop
from aiohttp import web

SILENCE, TOKENS, PACE = 0.3, 100, 0.02
REPLY = [f"w{n} " for n in range(TOKENS)]
LONG = "long division"
_WORKED = (
    "Step {n}: since $x_{{{n}}}^2 + 3x = 10$, we get\n\n"
    "$$x = \\frac{{-3 + \\sqrt{{49}}}}{{2}} = 2.$$\n\n"
)
_MATHS = "".join(_WORKED.format(n=n) for n in range(100))
LONG_REPLY = [_MATHS[start : start + 4] for start in range(0, 4000, 4)]
_VERDICT = json.dumps(
    {
        "expected": None,
        "evidence": "a part of a whole",
        "outcome": "right",
        "mistakes": [],
        "aided": False,
        "reason": "You described it in your own words, with a fitting example.",
        "advance": True,
        "suggested_step": 2,
        "confidence": 0.9,
        "wish": "none",
        "wanted": None,
        "subtopic": 1,
        "search": "",
        "concern": "none",
    },
    separators=(",", ":"),
)
VERDICT = [_VERDICT[start : start + 4] for start in range(0, len(_VERDICT), 4)]


def _event(**fields: object) -> bytes:
    chunk = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "gpt-6-luna"}
    return f"data: {json.dumps(chunk | fields)}\n\n".encode()


def _frames(tokens: list[str]) -> tuple[list[bytes], bytes]:
    pieces = [
        _event(choices=[{"index": 0, "delta": {"content": token}, "finish_reason": None}])
        for token in tokens
    ]
    usage = {"prompt_tokens": 500, "completion_tokens": len(tokens)}
    usage["total_tokens"] = sum(usage.values())
    finish = _event(choices=[{"index": 0, "delta": {}, "finish_reason": "stop"}])
    return pieces, finish + _event(choices=[], usage=usage) + b"data: [DONE]\n\n"


_FRAMES = {"reply": _frames(REPLY), "long": _frames(LONG_REPLY), "verdict": _frames(VERDICT)}


async def complete(request: web.Request) -> web.StreamResponse:
    loop = asyncio.get_running_loop()
    began = loop.time()
    asked = await request.text()
    kind = "verdict" if '"response_format"' in asked else "long" if LONG in asked else "reply"
    pieces, ending = _FRAMES[kind]
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for index, piece in enumerate(pieces):
        await asyncio.sleep(began + SILENCE + index * PACE - loop.time())
        await response.write(piece)
    await response.write_eof(ending)
    return response


def main() -> None:
    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", flush=True)
    web.run_app(
        app, sock=listener, backlog=2048, access_log=None, print=None, loop=uvloop.new_event_loop()
    )


if __name__ == "__main__":
    main()
