"""Telling a text file's format from its content, and handing it to that format's reader."""

import io
import json
import re
from collections.abc import Generator, Iterable, Iterator
from typing import IO, Any

from apps.transcripts.readers import (
    chatgpt,
    claude,
    gemini,
    limits,
    open_webui,
    openai_messages,
    pasted,
    refusals,
)
from apps.transcripts.readers.chat import Chat, Skip
from apps.transcripts.readers.json_stream import JsonStream, Malformed, check_size

# A record belongs to the first reader whose key it has.
_READERS = {
    "mapping": chatgpt.read,
    "chat_messages": claude.read,
    "chat": open_webui.read,
    "history": open_webui.read,
    "messages": openai_messages.read,
}
# Markdown may open with a bracket too, as in "[Skip to content](#main)".
_JSON = re.compile(r'\{|\[\s*(?:[\[\]{"]|null|$)')
_WRAPPED_JSON = re.compile(r'.*\n\s*(?:\[\s*)?\{\s*"')
_NO_RECORD = re.compile(r"(?:```\w*)?\s*")  # a blank line, or a code fence around JSON lines
_HEAD = 2 * limits.BLOCK  # Takeout's pages open with a long style sheet


def head_of(file: IO[bytes]) -> str:
    head = file.read(_HEAD).decode("utf-8-sig", "ignore").lstrip()
    file.seek(0)
    return head


def read_file(file: IO[bytes]) -> Iterator[Chat | Skip]:
    head = head_of(file)
    text = io.TextIOWrapper(file, "utf-8-sig")
    try:
        if not head or _JSON.match(head):
            yield from _read_json(text)
        elif gemini.is_activity_page(head):
            yield from gemini.chats(list(gemini.from_html(text)))
        elif chat := pasted.read(_lines(text, limits.ONE_CHAT)):
            yield chat
        elif not (yield from _read_json_lines(text)) and _WRAPPED_JSON.match(head):
            raise refusals.wrapped_json()
    except UnicodeDecodeError:
        raise refusals.not_utf8() from None
    except Malformed:
        raise refusals.bad_json() from None
    finally:
        if not file.closed:
            text.detach()  # or the wrapper would close the caller's file


def _read_json(text: IO[str]) -> Iterator[Chat | Skip]:
    stream = JsonStream(text)
    if not stream.peek():
        return
    if stream.peek() == "[":
        first = next(stream.items(), None)
        text.seek(0)
        stream = JsonStream(text)
        if not openai_messages.is_message(first):
            yield from _read_records(stream.items())
            return
    try:
        document, alone = stream.value(), not stream.peek()
    except Malformed:
        document, alone = None, False
    if alone:
        yield from _read_records(_records_in(document))
    elif not (yield from _read_json_lines(text)):
        raise Malformed


def _records_in(document: Any) -> list[Any]:
    match document:
        case {"data_files": _}:
            raise refusals.only_a_manifest()
        case {"conversations": list(records)}:
            return records
    return [document]


def _read_json_lines(text: IO[str]) -> Generator[Chat | Skip, None, bool]:
    """Any line may be broken, the first too. Returns whether any was a chat."""
    text.seek(0)
    readable = False
    lines = (line for line in _lines(text, limits.TEXT) if not _NO_RECORD.fullmatch(line))
    for found in _read_records(map(_parsed, lines)):
        readable = readable or found != Skip.UNKNOWN
        yield found
    return readable


def _parsed(line: str) -> Any:
    check_size(line)
    try:
        return json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None


def _read_records(records: Iterable[Any]) -> Iterator[Chat | Skip]:
    activities: list[gemini.Activity] = []
    for record in limits.counted(records):
        match record:
            case [first, *_] if openai_messages.is_message(first):
                yield openai_messages.read({"messages": record})
            case dict() if key := next(filter(record.__contains__, _READERS), None):
                yield _READERS[key](record)
            case {"header": _}:
                activities.extend(gemini.from_json(record))
            case _:
                yield Skip.UNKNOWN
    yield from gemini.chats(activities)


def _lines(text: IO[str], most: int) -> Iterator[str]:
    for line in limits.counted(iter(lambda: text.readline(limits.ONE_CHAT + 1), "")):
        most -= len(line)
        if most < 0:
            raise refusals.chat_too_large()
        yield line
