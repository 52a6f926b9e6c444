"""ChatGPT's export: each chat is a tree of nodes with a pointer to the branch on screen."""

import json
import re

from apps.transcripts.readers.chat import (
    ASSISTANT,
    USER,
    Chat,
    Json,
    Skip,
    Source,
    active_branch,
    chat_of,
    fields,
    joined,
    string,
)

_MARKER = re.compile("\ue200([^\ue200\ue201]*)\ue201")


def read(record: Json) -> Chat | Skip:
    if not isinstance(record["mapping"], dict):
        return Skip.BROKEN
    nodes = {key: fields(node) for key, node in record["mapping"].items()}
    branch = active_branch(nodes, record.get("current_node"), "parent", _time)
    messages = (fields(node.get("message")) for node in branch)
    return chat_of(
        Source.CHATGPT,
        record.get("title"),
        ((role, _text(message)) for message in messages if (role := _visible_role(message))),
        record.get("conversation_id") or record.get("id"),
        record.get("create_time"),
    )


def _time(node: Json) -> object:
    return fields(node.get("message")).get("create_time")


def _visible_role(message: Json) -> str | None:
    role = fields(message.get("author")).get("role")
    visible = (
        role in (USER, ASSISTANT)
        and message.get("recipient") in (None, "all")
        and fields(message.get("metadata")).get("is_visually_hidden_from_conversation") is not True
        and fields(message.get("content")).get("content_type") in ("text", "multimodal_text")
    )
    return role if visible else None


def _text(message: Json) -> str:
    parts = message["content"].get("parts")
    if not isinstance(parts, list):
        return ""
    text = joined(part.get("text") if isinstance(part, dict) else part for part in parts)
    return _MARKER.sub(_entity_name, text) if "\ue200" in text else text


def _entity_name(marker: re.Match[str]) -> str:
    kind, *arguments = marker[1].split("\ue202")
    try:
        return string(json.loads(arguments[0])[1]) if kind == "entity" else ""
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
