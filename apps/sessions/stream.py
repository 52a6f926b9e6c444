"""Following a turn from its start, whether it runs here, runs elsewhere, or is over."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from apps.core import loop, markdown
from apps.core.database import in_database
from apps.sessions import live
from apps.sessions.models import Turn
from apps.sessions.serializers import message_body, turn_body

RENDER_EVERY = 0.25


@dataclass(frozen=True)
class News:
    delta: str = ""
    replied: bool = False  # the reply is whole; the evaluator may still be at work
    body: dict[str, Any] | None = None  # set on the last


def as_events(turn: Turn, rendered: bool = False) -> AsyncIterator[bytes]:
    """Server-sent events. With `rendered`, `html` events carry the reply so far, for the page."""
    start = _event("start", {"user_message": message_body(turn.user_message)})

    async def events() -> AsyncIterator[bytes]:
        yield start
        text, rendered_at = "", 0.0
        async for news in _follow(turn.pk):
            if news.delta:
                yield _event("chunk", {"delta": news.delta})
            if news.body:
                yield _event("done", news.body)
            elif not news.delta and not news.replied:
                yield b": heartbeat\n\n"
            elif rendered:
                text += news.delta
                if news.replied or time.monotonic() - rendered_at > RENDER_EVERY:
                    html = await asyncio.to_thread(markdown.render, text)
                    yield _event("html", {"html": html, "replied": news.replied})
                    rendered_at = time.monotonic()

    return events()


async def as_json(turn: Turn) -> AsyncIterator[bytes]:
    async for news in _follow(turn.pk):
        if news.body:
            yield json.dumps(news.body, ensure_ascii=False).encode()


def _event(name: str, data: dict[str, Any]) -> bytes:
    # ASCII only: some clients take U+2028 and its kin for the end of a line.
    return f"event: {name}\ndata: {json.dumps(data)}\n\n".encode()


async def _follow(turn_id: int) -> AsyncIterator[News]:
    here = live.turns.get(turn_id) if asyncio.get_running_loop() is loop.current() else None
    sent = 0
    if here:
        count, replied = 0, False
        while True:
            if count == len(here.pieces) and replied == here.replied and not here.ended:
                await here.changed.wait()
            delta, count = "".join(here.pieces[count:]), len(here.pieces)
            just_replied, replied = here.replied and not replied, here.replied
            sent += len(delta)
            if here.ended:
                break
            yield News(delta, just_replied)
        if here.body or delta:
            yield News(delta, body=here.body)
        if here.body:
            return
    async for news in _from_database(turn_id, sent):
        yield news


async def _from_database(turn_id: int, sent: int) -> AsyncIterator[News]:
    last_news = time.monotonic()
    while True:
        text, body = await in_database(_look, turn_id)
        delta, sent = text[sent:], max(sent, len(text))
        if delta or body or time.monotonic() - last_news > live.HEARTBEAT_SECONDS:
            yield News(delta, body=body)
            last_news = time.monotonic()
        if body:
            return
        await asyncio.sleep(live.PULSE_SECONDS / 2)


def _look(turn_id: int) -> tuple[str, dict[str, Any] | None]:
    row = Turn.objects.filter(pk=turn_id)
    turn = row.select_related("session", "user_message", "assistant_message").first()
    if turn is None:
        return "", {"ai_error": _("This session was deleted."), "ai_error_code": "not_found"}
    if turn.is_running:
        if not turn.watched:
            row.update(watched=True)
        return turn.partial, None
    return turn.assistant_message.content if turn.assistant_message else turn.partial, turn_body(
        turn
    )
