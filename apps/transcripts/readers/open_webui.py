"""Open WebUI's export: a tree in `history`, beside a flat list that may be stale."""

from apps.transcripts.readers.chat import (
    Chat,
    Json,
    Skip,
    Source,
    active_branch,
    chat_of,
    fields,
    objects,
    without,
)
from apps.transcripts.readers.openai_messages import role_and_text


def read(record: Json) -> Chat | Skip:
    chat = fields(record.get("chat", record))
    history = fields(chat.get("history"))
    tree, flat = history.get("messages"), chat.get("messages")
    if not isinstance(tree, dict) and not isinstance(flat, list):
        return Skip.BROKEN
    nodes = {key: fields(node) for key, node in fields(tree).items()}
    branch = active_branch(nodes, history.get("currentId"), "parentId", _time)
    messages = map(role_and_text, branch or objects(flat))
    return chat_of(
        Source.OPEN_WEBUI,
        record.get("title") or chat.get("title"),
        ((role, _spoken(text)) for role, text in messages),
        record.get("id"),
        record.get("created_at") or chat.get("timestamp"),
    )


def _time(node: Json) -> object:
    return node.get("timestamp")


def _spoken(text: str) -> str:
    for kind in ("reasoning", "tool_calls"):
        text = without(text, f'<details type="{kind}"', "</details>")
    return text
