"""`{"messages": [{"role", "content"}]}`, as the OpenAI API and many exporters write it."""

from apps.transcripts.readers.chat import (
    ASSISTANT,
    USER,
    Chat,
    Json,
    Skip,
    Source,
    chat_of,
    fields,
    objects,
    string,
    text_blocks,
)

_ROLES = {
    **dict.fromkeys(["user", "human", "prompt"], USER),
    **dict.fromkeys(["assistant", "ai", "model", "response"], ASSISTANT),
}


def read(record: Json) -> Chat | Skip:
    if not isinstance(record["messages"], list):
        return Skip.BROKEN
    messages = map(role_and_text, objects(record["messages"]))
    title = record.get("title") or fields(record.get("metadata")).get("title")
    return chat_of(Source.MESSAGES, title, messages, started=record.get("date"))


def is_message(record: object) -> bool:
    return isinstance(record, dict) and "role" in record


def role_and_text(message: Json) -> tuple[str | None, str]:
    role = string(message.get("role") or message.get("author")).strip().lower()
    # `text` is how a dry run prints it, and `say` how some browser exporters do.
    content = message.get("content", message.get("text", message.get("say")))
    return _ROLES.get(role), string(content) or text_blocks(content)
