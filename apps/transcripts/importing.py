"""An import's life: uploaded, read, picked from, and cleared away however it ends."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from io import BytesIO
from typing import IO, Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError, Conflict
from apps.core.quoting import storable
from apps.core.text import fold
from apps.jobs import lifecycle
from apps.jobs.models import OPEN
from apps.projects.models import TITLE_LENGTH
from apps.transcripts.extending import extend_kept
from apps.transcripts.models import ChatImport, Conversation, Message
from apps.transcripts.readers.chat import Skip
from apps.transcripts.readers.export import Export
from apps.transcripts.staging import relate, stage

KIND, CLEAR_KIND = "transcripts.import", "transcripts.clear"
TIME_TO_PICK = timedelta(days=3)
RECORD_KEPT = timedelta(days=30)
State = ChatImport.State
_MAX_SEARCH_WORDS = 10
_COMPARED = ("source_id", "message_count", "digest", "continues", "batch")
# More than these would cost a request too much CPU time, and are left to a job.
_MAX_CHECKED_PASTE = 300_000  # bytes
_MAX_CLEARED_AT_ONCE = 300  # chats


def start_import(user: User, file: "File[bytes]") -> ChatImport:
    """Store the file and queue its reading."""
    Export(file)  # refuses a file past the limits of size before it is stored
    batch = ChatImport(owner=user, name=storable(file.name or "")[:TITLE_LENGTH])
    batch.file.save("export", file, save=False)
    with transaction.atomic():
        batch.save()
        payload = {"import_id": batch.pk}
        batch.job = lifecycle.submit(
            user, KIND, payload, url=batch.get_absolute_url(), subject=str(batch)
        )
        batch.save(update_fields=["job"])
    return batch


def start_paste(user: User, text: str) -> ChatImport:
    """Text that holds no chat is refused at once, while the learner still has it in the box."""
    content = text.encode()
    if len(content) <= _MAX_CHECKED_PASTE:
        next(iter(Export(BytesIO(content))), None)
    return start_import(user, ContentFile(content))


def import_all(user: User, file: IO[bytes], name: str) -> ChatImport:
    """Read the file here and now, and keep every chat."""
    batch = ChatImport.objects.create(owner=user, name=storable(name)[:TITLE_LENGTH])
    try:
        _read(batch, file, lambda done, total: None)
    except BaseException:
        abandon(batch)
        raise
    return keep(batch, batch.candidates.all())


def read_upload(batch: ChatImport, report: Callable[[int, int], None]) -> None:
    """Safe to repeat, wherever it was interrupted."""
    if batch.state == State.READING:
        with batch.file.storage.open(batch.file.name or "") as file:
            _read(batch, file, report)
    _delete_file(batch)
    if batch.state == State.PICKING and not _needs_picking(batch):
        keep(batch, batch.candidates.all())


def _needs_picking(batch: ChatImport) -> bool:
    """The one new chat among known ones may be the one that the learner left out or deleted."""
    if batch.found == 1 and batch.skip_reasons.get(Skip.DUPLICATE.value):
        return batch.candidates.filter(continues=None).exists()
    return batch.found > 1


def matching(chats: QuerySet[Conversation], query: str) -> QuerySet[Conversation]:
    """Newest first, those that hold each word of the query, whatever its case and accents."""
    for word in fold(storable(query[:200])).split()[:_MAX_SEARCH_WORDS]:
        chats = chats.filter(words__contains=word)
    return chats.defer("words").order_by("-started_at", "-pk")


def named(batch: ChatImport, ids: list[int]) -> QuerySet[Conversation]:
    """A wrong id is refused, since keeping the rest would delete the chat that was meant."""
    chosen = batch.candidates.filter(pk__in=ids)
    if batch.state == State.PICKING and chosen.count() != len(set(ids)):
        raise AppError("invalid", _("Some of these ids are not chats of this import."))
    return chosen


def keep(batch: ChatImport, chosen: QuerySet[Conversation]) -> ChatImport:
    """Keep these candidates, and delete the others."""
    with transaction.atomic():
        # Locked, so that two imports of one export cannot both keep the same chat.
        User.objects.select_for_update(no_key=True).get(pk=batch.owner_id)
        if not ChatImport.objects.filter(pk=batch.pk, state=State.PICKING).update(state=State.DONE):
            raise Conflict("not_picking", _("This import has no chats waiting to be picked."))
        batch.refresh_from_db()
        had = Conversation.objects.of(batch.owner_id).values("digest")
        is_known = Q(digest__in=had) | Q(pk__in=_relate_to_kept(batch, chosen))
        repeated = chosen.filter(is_known).count()
        chosen = chosen.exclude(is_known)
        extended = extend_kept(chosen)
        added = chosen.exclude(pk__in=extended).update(batch=None, continues=None)
        batch.imported, batch.found = added + len(extended), batch.found - repeated
        if repeated:
            reasons = batch.skip_reasons
            reasons[Skip.DUPLICATE.value] = reasons.get(Skip.DUPLICATE.value, 0) + repeated
        batch.save()
        transaction.on_commit(lambda: _clear_soon(batch))
    return batch


def abandon(batch: ChatImport) -> None:
    """After a failure or a cancellation, nothing of the file remains."""
    if ChatImport.objects.filter(pk=batch.pk, state=State.READING).update(state=State.FAILED):
        _clear_soon(batch)


def delete_import(batch: ChatImport) -> None:
    """The chats that were kept stay."""
    lifecycle.discard(batch.job_id)
    ChatImport.objects.filter(pk=batch.pk).exclude(state=State.DONE).update(state=State.FAILED)
    _clear_soon(batch, delete=True)


def clear(batch: ChatImport, delete: bool = False) -> None:
    """Delete the file and the chats that were not kept; with `delete`, the import's record too."""
    _delete_file(batch)
    _delete_candidates(batch)
    if delete:
        batch.delete()


def clear_old_imports() -> None:
    """Unpicked chats expire, as does whatever a process that died left behind."""
    now = timezone.now()
    idle = ChatImport.objects.exclude(job__status__in=OPEN)
    expired = idle.filter(created_at__lt=now - TIME_TO_PICK)
    expired.filter(state=State.PICKING).update(state=State.DONE)
    expired.filter(state=State.READING).update(state=State.FAILED)
    leftovers = Q(candidates__isnull=False) | ~Q(file="")
    for batch in idle.filter(leftovers, state__in=[State.DONE, State.FAILED]).distinct():
        clear(batch)
    idle.filter(created_at__lt=now - RECORD_KEPT).delete()


def counts(batch: ChatImport) -> dict[str, Any]:
    names = ("found", "imported", "not_picked", "skipped", "skip_reasons")
    return {name: getattr(batch, name) for name in names}


def _read(batch: ChatImport, file: IO[bytes], report: Callable[[int, int], None]) -> None:
    _delete_candidates(batch)  # those of an attempt that was interrupted
    export = Export(file)
    stage(batch, export, report)
    with transaction.atomic():
        report(1, 1)
        batch.state, batch.found = State.PICKING, batch.candidates.count()
        batch.skip_reasons = dict(+export.skipped)
        batch.save(update_fields=["state", "found", "skip_reasons"])


def _delete_file(batch: ChatImport) -> None:
    batch.file.delete(save=False)
    ChatImport.objects.filter(pk=batch.pk).update(file="")


def _relate_to_kept(batch: ChatImport, chosen: QuerySet[Conversation]) -> list[int]:
    """Another import may have been kept since this one was read. Returns the outgrown chats."""
    kept = Conversation.objects.of(batch.owner_id).exclude(source_id="").only(*_COMPARED)
    versions = defaultdict(list)
    for other in kept.filter(source_id__in=chosen.values("source_id")).order_by("pk"):
        versions[other.source_id].append(other)
    outgrown = []
    for chat in chosen.filter(source_id__in=kept.values("source_id")).only(*_COMPARED):
        others = versions[chat.source_id]
        is_longest = all(other.message_count < chat.message_count for other in others)
        if is_longest and [other.pk for other in others] == [chat.continues_id]:
            continue  # `extend_kept` checks that it still begins with that one
        if not relate(chat, chat.said(), others):
            outgrown.append(chat.pk)
        chat.save(update_fields=["continues"])
    return outgrown


def _clear_soon(batch: ChatImport, delete: bool = False) -> None:
    _delete_file(batch)
    if batch.candidates.count() <= _MAX_CLEARED_AT_ONCE:
        clear(batch, delete)
    else:
        payload = {"import_id": batch.pk, "delete": delete}
        lifecycle.submit(batch.owner, CLEAR_KIND, payload, subject=str(batch))


def _delete_candidates(batch: ChatImport) -> None:
    """A few at a time, so that no transaction is long."""
    while some := list(batch.candidates.values_list("pk", flat=True)[:50]):
        Message.objects.filter(conversation__in=some).delete()
        batch.candidates.filter(pk__in=some).only("pk", "batch", "job").delete()
