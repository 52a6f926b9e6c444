"""Storing an export's chats as candidates, which wait for the learner to pick from them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence

from django.db import transaction
from django.utils import timezone

from apps.core import disk
from apps.core.limits import MB
from apps.core.text import fold
from apps.projects.models import TITLE_LENGTH
from apps.transcripts.models import ChatImport, Conversation, Message
from apps.transcripts.readers.chat import Chat, Skip
from apps.transcripts.readers.export import Export

# SQLite has one writer and turns wait for it, so each transaction stores only this much.
_GROUP_CHARACTERS = 1 * MB
_COST_OF_A_ROW = 1000
_MAX_VERSIONS = 20


def stage(batch: ChatImport, export: Export, report: Callable[[int, int], None]) -> None:
    """`report` gets the progress inside each transaction, and may raise to undo it and stop."""
    for group in _groups(export):
        disk.require_space()
        fresh = _new_among(batch, group)
        export.skipped[Skip.DUPLICATE.value] += len(group) - len(fresh)
        with transaction.atomic():
            report(*export.progress)
            Conversation.with_candidates.bulk_create(row for row, _chat in fresh)
            Message.objects.bulk_create(
                Message(conversation_id=row.pk, position=position, role=role, text=text)
                for row, chat in fresh
                for position, (role, text) in enumerate(chat.messages)
            )


def digest_of(identity: str, messages: Iterable[tuple[str, str]]) -> str:
    digest = hashlib.sha256(identity.encode())
    for role, text in messages:
        digest.update(f"\0{role}\0{' '.join(text.split())}".encode())
    return digest.hexdigest()


def begins_with(messages: Sequence[tuple[str, str]], start: Conversation) -> bool:
    return digest_of(start.source_id, messages[: start.message_count]) == start.digest


def relate(row: Conversation, said: Sequence[tuple[str, str]], kept: list[Conversation]) -> bool:
    """Note which version of the chat it continues. False if one already holds all of it."""
    others = kept[-_MAX_VERSIONS:]
    row.continues = next((other for other in others if begins_with(said, other)), None)
    return not any(begins_with(other.said(), row) for other in others)


def _groups(chats: Iterable[Chat]) -> Iterator[list[Chat]]:
    group, size = [], 0
    for chat in chats:
        group.append(chat)
        size += sum(len(said.text) + _COST_OF_A_ROW for said in chat.messages)
        if size >= _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    yield group


def _new_among(batch: ChatImport, chats: list[Chat]) -> list[tuple[Conversation, Chat]]:
    """Those that the learner does not have yet. One that has grown since knows its beginning."""
    candidates = ((_candidate(batch, chat), chat) for chat in chats)
    rows = {row.digest: (row, chat) for row, chat in candidates}
    same = Conversation.with_candidates.of(batch.owner_id).filter(digest__in=rows)
    for digest, batch_id in same.values_list("digest", "batch"):
        if batch_id in (None, batch.pk):
            rows.pop(digest, None)
    versions: dict[str, list[Conversation]] = {}
    source_ids = {chat.source_id for _row, chat in rows.values() if chat.source_id}
    for kept in Conversation.objects.of(batch.owner_id).filter(source_id__in=source_ids):
        versions.setdefault(kept.source_id, []).append(kept)
    return [
        (row, chat)
        for row, chat in rows.values()
        if relate(row, chat.messages, versions.get(chat.source_id, []))
    ]


def _candidate(batch: ChatImport, chat: Chat) -> Conversation:
    title = " ".join((chat.title or "").split())[:TITLE_LENGTH]
    words = set(title.split()).union(*(said.text.split() for said in chat.messages))
    return Conversation(
        owner_id=batch.owner_id,
        batch=batch,
        title=title,
        opening=" ".join(chat.messages[0].text[:TITLE_LENGTH].split()),
        source=chat.source,
        source_id=chat.source_id,
        started_at=chat.started_at or timezone.now(),
        message_count=len(chat.messages),
        digest=digest_of(chat.source_id or title, chat.messages),
        words=fold(" ".join(words)),
    )
