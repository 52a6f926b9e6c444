"""Opening many streams, and timing them from the client's side."""

import asyncio
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import aiohttp

from benchmarks.streaming.upstream import LONG_REPLY, REPLY

SPREAD_SECONDS = 2.0


@dataclass(frozen=True)
class Ask:
    url: str
    headers: dict[str, str]
    body: dict[str, Any]
    before: dict[str, Any] | None = None  # a request to the same address that must end first


@dataclass
class Timing:
    first_token: float = 0.0  # seconds after the request
    tail: float = 0.0  # seconds from the last token to the closing event
    size: int = 0  # bytes of the bodies received
    ok: bool = False


async def open_streams(asks: Sequence[Ask]) -> list[Timing]:
    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(
        connector=connector, cookie_jar=aiohttp.DummyCookieJar()
    ) as client:
        gap = SPREAD_SECONDS / len(asks)
        return await asyncio.gather(*(_stream(client, a, n * gap) for n, a in enumerate(asks)))


async def _stream(client: aiohttp.ClientSession, ask: Ask, delay: float) -> Timing:
    await asyncio.sleep(delay)
    began, arrivals = time.perf_counter(), []
    try:
        if ask.before:
            async with client.post(ask.url, json=ask.before, headers=ask.headers) as response:
                await response.read()
        async with client.post(ask.url, json=ask.body, headers=ask.headers) as response:
            async for data in response.content.iter_any():
                arrivals.append((time.perf_counter() - began, data))
    except (aiohttp.ClientError, TimeoutError):
        return Timing()
    await asyncio.sleep(SPREAD_SECONDS)  # read it once the others no longer need the processor
    timing = _read(arrivals)
    timing.size = sum(len(data) for _at, data in arrivals)
    return timing


def _read(arrivals: list[tuple[float, bytes]]) -> Timing:
    tokens: list[tuple[float, str]] = []
    rest, ended = b"", None
    for at, data in arrivals:
        *lines, rest = (rest + data).split(b"\n")
        for line in (line[6:] for line in lines if line.startswith(b"data: ")):
            event = {"done": True} if line == b"[DONE]" else json.loads(line)
            choice = (event.get("choices") or [{}])[0]
            if text := event.get("delta") or choice.get("delta", {}).get("content"):
                tokens.append((at, text))
            if event.get("done") or (event.get("status") and event["step_evaluation"]["applied"]):
                ended = at
    received = "".join(text for _at, text in tokens)
    if ended is None or received not in ("".join(REPLY), "".join(LONG_REPLY)):
        return Timing()
    return Timing(tokens[0][0], ended - tokens[-1][0], ok=True)
