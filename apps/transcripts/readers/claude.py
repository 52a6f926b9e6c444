"""Claude's export: a list of messages, which newer exports link into a tree."""

import re
from itertools import pairwise

from apps.transcripts.readers.chat import (
    ASSISTANT,
    USER,
    Chat,
    Json,
    Skip,
    Source,
    active_branch,
    chat_of,
    fenced,
    fields,
    joined,
    objects,
    seconds,
    string,
    text_blocks,
    without,
)

_ROLES = {"human": USER, "assistant": ASSISTANT}
_PROSE = ("", "markdown", "md", "plain", "txt")
_PARENT = "parent_message_uuid"


def read(record: Json) -> Chat | Skip:
    if not isinstance(record["chat_messages"], list):
        return Skip.BROKEN
    messages = _in_order(objects(record["chat_messages"]))
    return chat_of(
        Source.CLAUDE,
        record.get("name"),
        ((_ROLES.get(string(message.get("sender"))), _text(message)) for message in messages),
        record.get("uuid"),
        record.get("created_at"),
    )


def _in_order(messages: list[Json]) -> list[Json]:
    if not any(message.get(_PARENT) for message in messages):
        for above, message in pairwise(messages):  # one with no date stays where it is
            message["created_at"] = message.get("created_at") or above.get("created_at")
        return sorted(messages, key=lambda message: seconds(message.get("created_at")))
    for above, message in pairwise(messages):  # or one missing link would lose all before it
        message.setdefault(_PARENT, above.get("uuid"))
    nodes = {key: message for message in messages if (key := string(message.get("uuid")))}
    return active_branch(nodes, None, _PARENT, lambda message: message.get("created_at"))


def _text(message: Json) -> str:
    if blocks := objects(message.get("content")):
        typed = joined(text_blocks([block]) or _artifact(block) for block in blocks)
    else:
        typed = string(message.get("text"))
    typed = without(typed, "<antThinking>", "</antThinking>")
    attached = (file.get("extracted_content") for file in objects(message.get("attachments")))
    return typed.strip() or joined(attached)


def _artifact(block: Json) -> str:
    """What Claude wrote beside the chat: an artifact, a change to one, or a file to download."""
    given = fields(block.get("input")) if block.get("type") == "tool_use" else {}
    if block.get("name") == "artifacts":
        text = string(given.get("content") or given.get("new_str"))
        kind = re.split("[./]", string(given.get("type")))[-1]
    elif block.get("name") == "create_file" and "/outputs/" in string(given.get("path")):
        text, kind = string(given.get("file_text")), given["path"].rpartition(".")[2]
    else:
        return ""
    return text if kind in _PROSE else fenced(text, string(given.get("language")) or kind)
