"""Claude's export: a list of messages, which newer exports link into a tree."""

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
    joined,
    objects,
    seconds,
    string,
    text_blocks,
    without,
)

_ROLES = {"human": USER, "assistant": ASSISTANT}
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
        typed = text_blocks(blocks)
    else:
        typed = string(message.get("text"))
    typed = without(typed, "<antThinking>", "</antThinking>")
    attached = (file.get("extracted_content") for file in objects(message.get("attachments")))
    return typed.strip() or joined(attached)
