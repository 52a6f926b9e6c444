"""What every reader produces, and the helpers that they share."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.core.quoting import storable

Json = dict[str, Any]
USER, ASSISTANT = "user", "assistant"
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_YEAR_3000 = 32_503_680_000


class Source(models.TextChoices):
    CHATGPT = "chatgpt", "ChatGPT"
    CLAUDE = "claude", "Claude"
    GEMINI = "gemini", "Gemini"
    OPEN_WEBUI = "open_webui", "Open WebUI"
    MESSAGES = "messages", "JSON"
    TEXT = "text", _("Pasted or Markdown")


class Skip(models.TextChoices):
    """Why a chat was left out. The label follows a count."""

    BROKEN = "broken", _("damaged in the export")
    EMPTY = "empty", _("with no messages")
    UNKNOWN = "unknown", _("not readable as a chat")
    DUPLICATE = "duplicate", _("already imported")


class Said(NamedTuple):
    role: str
    text: str


@dataclass(frozen=True)
class Chat:
    source: Source
    title: str | None
    messages: list[Said]
    source_id: str = ""
    started_at: datetime | None = None


def chat_of(
    source: Source,
    title: object,
    messages: Iterable[tuple[str | None, str]],
    source_id: object = "",
    started: object = None,
) -> Chat | Skip:
    """A chat of the messages that have a role and some text."""
    cleaned = (Said(role, storable(text).strip()) for role, text in messages if role)
    if not (kept := [said for said in cleaned if said.text]):
        return Skip.EMPTY
    when = seconds(started)
    return Chat(
        source,
        storable(string(title)).strip() or None,
        kept,
        storable(string(source_id))[:100],
        datetime.fromtimestamp(when, UTC) if when else None,
    )


def active_branch(
    nodes: Mapping[str, Json], pointer: object, parent: str, time: Callable[[Json], object]
) -> list[Json]:
    """The nodes from the root to the pointer or, without a usable one, to the newest leaf."""
    if string(pointer) not in nodes:
        parents = {string(node.get(parent)) for node in nodes.values()}
        leaves = [key for key in reversed(list(nodes)) if key not in parents]
        pointer = max(leaves, key=lambda key: seconds(time(nodes[key])), default="")
    branch: dict[str, Json] = {}
    key = string(pointer)
    while key in nodes and key not in branch:  # a damaged export may hold a loop
        branch[key] = nodes[key]
        key = string(nodes[key].get(parent))
    return list(reversed(branch.values()))


def without(text: str, opening: str, closing: str) -> str:
    """The text less each span between these marks. A regex would rescan for each unclosed one."""
    kept, position = [], 0
    while (start := text.find(opening, position)) >= 0 and (end := text.find(closing, start)) >= 0:
        kept.append(text[position:start])
        position = end + len(closing)
    return "".join(kept) + text[position:]


def joined(parts: Iterable[object]) -> str:
    return "\n\n".join(part for part in parts if isinstance(part, str) and part.strip())


def fenced(code: str, language: str) -> str:
    """Inside a fence that is longer than any in the code."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}{re.sub(r'[^A-Za-z0-9+#]', '', language)}\n{code}\n{fence}" if code else ""


def text_blocks(blocks: object) -> str:
    typed = ((string(block.get("type")).strip().lower(), block) for block in objects(blocks))
    return joined(block.get("text") for kind, block in typed if kind in _TEXT_BLOCKS)


def seconds(moment: object) -> float:
    """Epoch seconds from a number or an ISO date; 0 if it is neither."""
    if isinstance(moment, str):
        try:
            parsed = datetime.fromisoformat(moment)
        except ValueError:
            return 0
        moment = parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()
    if not isinstance(moment, int | float) or not 0 < moment < _YEAR_3000 * 1000:
        return 0
    return moment if moment < _YEAR_3000 else moment / 1000


# Any field of an export may be missing, null or of another type.


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def fields(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
