"""Analysing a chat: an estimate, one call per chunk, and the merged report."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils.translation import get_language_info
from django.utils.translation import gettext as _

from apps.core.choices import current_language
from apps.core.errors import AppError, Conflict, TooLarge
from apps.core.quoting import quoted
from apps.generations import actions
from apps.generations.call import Call
from apps.generations.gateway import ask
from apps.generations.prices import tariff_for
from apps.jobs import lifecycle
from apps.jobs.models import Job, Status
from apps.jobs.run import Run
from apps.projects.models import ChatBriefing
from apps.prompts.library import prompt
from apps.providers.types import Message, Usage
from apps.transcripts.chunks import LIMIT, Chunk, Part, chunks_of
from apps.transcripts.findings import Findings, merge
from apps.transcripts.models import Analysis, Conversation

KIND, CHUNK_KIND = "transcripts.analysis", "transcripts.chunk"
MAX_CHUNKS = 2000
MAX_TOKENS, LIKELY_TOKENS = 3000, 800  # of one answer


@dataclass(frozen=True)
class Estimate:
    chunks: int
    tokens: int
    provider: str
    model: str
    metered: bool
    cost_usd: Decimal | None  # None if the model's price is unknown
    price_estimated: bool


def estimate(chat: Conversation) -> Estimate:
    calls = _calls(chat)
    # Priced call by call: some models charge more for a long prompt, and none here is long.
    usual = Usage(sum(call.likely_input for call in calls) // len(calls), LIKELY_TOKENS)
    route, cost = actions.estimate(chat.owner, usual)
    total = None if cost is None else cost * len(calls)
    tokens = usual.total * len(calls)
    guessed = tariff_for(route).is_estimate
    return Estimate(len(calls), tokens, route.provider, route.model, route.metered, total, guessed)


def start_analysis(chat: Conversation) -> Job:
    expected = _calls(chat)[0].max_usage
    with transaction.atomic():
        earlier = Conversation.objects.select_for_update().get(pk=chat.pk).job
        if earlier and earlier.is_open:
            raise Conflict("analysis_running", _("This chat is already being analysed."))
        payload = {"conversation_id": chat.pk, "message_count": chat.message_count}
        chat.job = actions.submit_action(
            chat.owner,
            KIND,
            payload,
            expected=expected,
            url=chat.get_absolute_url(),
            subject=str(chat),
        )
        chat.save(update_fields=["job"])
        if earlier:
            earlier.delete()  # or retrying it would overwrite the newer report
    return chat.job


def retry_chunk(chat: Conversation, number: int) -> Job:
    """Analyse one missing chunk, counted from 1, and merge again. The others cost nothing."""
    if chat.job is None or not 0 < number <= MAX_CHUNKS:
        raise Conflict("nothing_to_retry", _("This part is not missing from the analysis."))
    return lifecycle.retry(chat.job, number - 1)


def analyse(run: Run) -> dict[str, Any]:
    chat, length = _chat_of(run), run.payload["message_count"]
    chunks = chunks_of(text for _role, text in chat.said()[:length])
    parts = run.gather(CHUNK_KIND, ({"conversation_id": chat.pk, "chunk": c} for c in chunks))
    reports = [Findings.model_validate(p.result) for p in parts if p.status == Status.COMPLETED]
    if not reports:
        raise AppError(parts[0].error_code or "cancelled", _why_missing(parts[0]))
    missing = [
        _missing(part, chunk)
        for part, chunk in zip(parts, chunks, strict=True)
        if part.status != Status.COMPLETED
    ]
    outcome = {"chunk_count": len(parts), "missing_chunks": missing}
    with transaction.atomic():
        run.progress(1, 1)  # a cancelled job stores nothing
        _store(chat, merge(reports), message_count=length, **outcome)
    return {"conversation_id": chat.pk, **outcome}


def analyse_chunk(run: Run) -> dict[str, Any]:
    chunk = Chunk(*([Part(*part) for part in parts] for parts in run.payload["chunk"]))
    span = (chunk.earlier or chunk.parts)[0].position, chunk.parts[-1].position
    rows = _chat_of(run).messages.filter(position__range=span)
    call = _call(_instructions(), chunk, {row.position: (row.role, row.text) for row in rows})
    action = actions.action_of(run)
    return run.checkpoint("findings", lambda: ask(action, call, Findings).value.model_dump())


def _chat_of(run: Run) -> Conversation:
    if chat := Conversation.objects.filter(pk=run.payload["conversation_id"]).first():
        return chat
    raise AppError("not_found", _("This chat has been deleted."))


def _calls(chat: Conversation) -> list[Call]:
    said = chat.said()
    chunks = chunks_of(text for _role, text in said)
    if len(chunks) > MAX_CHUNKS:
        detail = _(
            "This chat is too long to analyse: the limit is %(count)s parts of %(size)s characters."
        )
        raise TooLarge("too_large", detail % {"count": MAX_CHUNKS, "size": LIMIT})
    instructions, by_position = _instructions(), dict(enumerate(said))
    return [_call(instructions, chunk, by_position) for chunk in chunks]


def _instructions() -> str:
    return prompt("transcripts.analysis", language=get_language_info(current_language())["name"])


def _call(instructions: str, chunk: Chunk, said: dict[int, tuple[str, str]]) -> Call:
    def shown(parts: list[Part]) -> list[dict[str, str]]:
        return [{said[position][0]: said[position][1][start:end]} for position, start, end in parts]

    blocks = [("earlier", chunk.earlier), ("chat", chunk.parts)]
    content = "\n".join(quoted(tag, shown(parts)) for tag, parts in blocks if parts)
    return Call("analysis", instructions, [Message("user", content)], MAX_TOKENS)


def _missing(part: Job, chunk: Chunk) -> dict[str, Any]:
    return {
        "chunk": part.position + 1,
        "first_message": chunk.parts[0].position + 1,
        "last_message": chunk.parts[-1].position + 1,
        "error": _why_missing(part),
    }


def _why_missing(part: Job) -> str:
    return part.error or _("It was cancelled before it ran.")


def _store(chat: Conversation, findings: Findings, **extent: Any) -> None:
    Analysis.objects.update_or_create(conversation=chat, defaults=findings.model_dump() | extent)
    briefing = {
        "owner_id": chat.owner_id,
        "focus": findings.recommended_focus,
        "level": findings.user_level,
        **findings.model_dump(
            include={"summary", "weaknesses", "error_patterns", "recommended_method"}
        ),
    }
    ChatBriefing.objects.update_or_create(conversation_id=chat.pk, defaults=briefing)
