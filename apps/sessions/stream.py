"""Following a turn from its start, whether it runs here, runs elsewhere, or is over."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from apps.core import loop
from apps.core.database import in_database
from apps.sessions import labels, live
from apps.sessions.decision import Move
from apps.sessions.models import Turn
from apps.sessions.serializers import message_body, turn_body
from apps.sessions.verdict_line import line_for


@dataclass(frozen=True)
class News:
    verdict: dict[str, Any] | None = None  # set from when it is known
    delta: str = ""
    body: dict[str, Any] | None = None  # set on the last
    html: str = ""


def as_events(turn: Turn, for_page: bool = False) -> AsyncIterator[bytes]:
    """Server-sent events. Each piece of text is sent once."""
    language, mode = translation.get_language(), turn.session.mode
    start = _event("start", {"user_message": message_body(turn.user_message)})

    async def events() -> AsyncIterator[bytes]:
        yield start
        announced = False
        async for news in _follow(turn.pk):
            data = b""
            if news.verdict and not announced:
                data, announced = (
                    _event("verdict", _with_wording(news.verdict, mode, language)),
                    True,
                )
            if news.delta:
                data += _event("chunk", {"delta": news.delta})
            if news.html and for_page:
                data += _event("page", {"html": news.html})
            if news.body:
                data += _event("done", news.body)
            yield data or b": heartbeat\n\n"

    return events()


async def as_json(turn: Turn) -> AsyncIterator[bytes]:
    async for news in _follow(turn.pk):
        if news.body:
            yield json.dumps(news.body, ensure_ascii=False).encode()


def _with_wording(verdict: dict[str, Any], mode: str, language: str | None) -> dict[str, Any]:
    """With what the page shows at once, before the reply."""
    with translation.override(language):
        line = line_for(verdict["step_evaluation"], verdict["move"], mode)
        help_text = labels.help_text() if verdict["move"] == Move.CARE else None
    return {**verdict, "line": line and asdict(line), "help": help_text}


def _event(name: str, data: dict[str, Any]) -> bytes:
    # ASCII only: some clients take U+2028 and its kin for the end of a line.
    return f"event: {name}\ndata: {json.dumps(data)}\n\n".encode()


async def _follow(turn_id: int) -> AsyncIterator[News]:
    here = live.turns.get(turn_id) if asyncio.get_running_loop() is loop.current() else None
    sent = 0
    if here:
        count, verdict = 0, None
        while not here.ended:
            if count == len(here.pieces) and verdict is here.verdict:
                await here.changed.wait()
            if here.ended:
                break
            delta, count, verdict = "".join(here.pieces[count:]), len(here.pieces), here.verdict
            sent += len(delta)
            yield News(verdict, delta)
        if here.body:
            yield News(here.verdict, "".join(here.pieces[count:]), here.body, here.html)
            return
    async for news in _from_database(turn_id, sent):
        yield news


async def _from_database(turn_id: int, sent: int) -> AsyncIterator[News]:
    last_news, known = time.monotonic(), None
    while True:
        verdict, text, body = await in_database(_read_turn, turn_id)
        delta, sent = text[sent:], max(sent, len(text))
        is_quiet = time.monotonic() - last_news > live.HEARTBEAT_SECONDS
        if delta or body or verdict != known or is_quiet:
            yield News(verdict, delta, body)
            last_news, known = time.monotonic(), verdict
        if body:
            return
        await asyncio.sleep(live.POLL_SECONDS / 2)


def _read_turn(turn_id: int) -> tuple[dict[str, Any] | None, str, dict[str, Any] | None]:
    row = Turn.objects.filter(pk=turn_id)
    turn = row.select_related("session", "user_message", "assistant_message").first()
    if turn is None:
        return None, "", {"ai_error": _("This session was deleted."), "ai_error_code": "not_found"}
    verdict = {"step_evaluation": turn.evaluation, "move": turn.move} if turn.move else None
    if turn.is_running:
        if not turn.watched:
            row.update(watched=True)
        return verdict, turn.partial, None
    text = turn.assistant_message.content if turn.assistant_message else turn.partial
    return verdict, text, turn_body(turn)
