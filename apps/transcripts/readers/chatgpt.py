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
    fenced,
    fields,
    joined,
    objects,
    string,
)

_MARKER = re.compile("\ue200([^\ue200\ue201]*)\ue201")
_CANVAS = ("canmore.create_textdoc", "canmore.update_textdoc")


def read(record: Json) -> Chat | Skip:
    if not isinstance(record["mapping"], dict):
        return Skip.BROKEN
    nodes = {key: fields(node) for key, node in record["mapping"].items()}
    branch = active_branch(nodes, record.get("current_node"), "parent", _time)
    messages = (fields(node.get("message")) for node in branch)
    return chat_of(
        Source.CHATGPT,
        record.get("title"),
        map(_said, messages),
        record.get("conversation_id") or record.get("id"),
        record.get("create_time"),
    )


def _time(node: Json) -> object:
    return fields(node.get("message")).get("create_time")


def _said(message: Json) -> tuple[str | None, str]:
    if string(message.get("recipient")) in _CANVAS:
        return ASSISTANT, _canvas(fields(message.get("content")))
    role = _visible_role(message)
    return role, _text(message) if role else ""


def _canvas(content: Json) -> str:
    """A document written beside the chat, or the new parts of one."""
    parts = content.get("parts")
    written = fields(_parsed(joined(parts) if isinstance(parts, list) else content.get("text")))
    kind, _, language = string(written.get("type")).partition("/")
    text = string(written.get("content"))
    changes = (update.get("replacement") for update in objects(written.get("updates")))
    return joined([fenced(text, language) if kind == "code" else text, *changes])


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
    return _MARKER.sub(_as_shown, text) if "\ue200" in text else text


def _as_shown(marker: re.Match[str]) -> str:
    """An entity's name or a widget's formula. Other markers, such as citations, show no text."""
    kind, _, arguments = marker[1].partition("\ue202")
    value = _parsed(arguments.partition("\ue202")[0]) if kind in ("entity", "genui") else None
    if kind == "entity":
        return string(value[1]) if isinstance(value, list) and len(value) > 1 else ""
    return joined(_widget(name, fields(widget)) for name, widget in fields(value).items())


def _widget(name: str, widget: Json) -> str:
    content = string(widget.get("content")).strip()
    if not content or "math" not in name:
        return content
    return f"${content}$" if "inline" in name else f"$${content}$$"


def _parsed(text: object) -> object:
    try:
        return json.loads(string(text))
    except (ValueError, RecursionError):
        return None
