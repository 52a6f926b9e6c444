"""This app's jobs, and what is cleared away when they, or their rows, end."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.core.errors import Conflict
from apps.jobs import lifecycle, signals
from apps.jobs.kinds import job_kind
from apps.jobs.models import Job, Status
from apps.jobs.run import Halted, Run
from apps.projects.models import ChatBriefing
from apps.projects.notes import forget_notes
from apps.transcripts import analysis, importing
from apps.transcripts.models import ChatImport, Conversation

job_kind(analysis.KIND, _("Analysing a chat"))(analysis.analyse)
job_kind(analysis.CHUNK_KIND, _("Analysing part of a chat"))(analysis.analyse_chunk)


@job_kind(importing.KIND, _("Reading your chats"))
def read_export(run: Run) -> dict[str, Any]:
    batch = ChatImport.objects.filter(pk=run.payload["import_id"]).first()
    if batch is None:  # deleting it cancelled this job
        raise Halted
    importing.read_upload(batch, run.progress)
    return {"import_id": batch.pk, **importing.counts(batch)}


@job_kind(importing.CLEAR_KIND, _("Deleting the chats that you did not keep"))
def clear_import(run: Run) -> None:
    if batch := ChatImport.objects.filter(pk=run.payload["import_id"]).first():
        importing.clear(batch, run.payload["delete"])


@receiver(signals.job_ended)
def clear_unfinished_import(job: Job, **_: Any) -> None:
    if job.kind == importing.KIND and job.status != Status.COMPLETED:
        batch = ChatImport.objects.filter(job=job).first()
        if batch is not None:
            transaction.on_commit(lambda: importing.abandon(batch), robust=True)


@receiver(signals.job_restarting)
def refuse_to_read_again(job: Job, **_: Any) -> None:
    if job.kind == importing.KIND:
        detail = gettext("The file was deleted when its import stopped. Add it again.")
        raise Conflict("nothing_to_retry", detail)


@receiver(signals.housekeeping)
def clear_old_imports(**_: Any) -> None:
    importing.clear_old_imports()


@receiver(post_delete, sender=ChatImport)
def delete_upload(instance: ChatImport, **_: Any) -> None:
    transaction.on_commit(lambda: instance.file.delete(save=False))


@receiver(post_delete, sender=Conversation)
def forget_findings(instance: Conversation, **_: Any) -> None:
    """What was learned from a chat goes with it: its job's parts hold some of that too."""
    if instance.batch_id is None:
        ChatBriefing.objects.filter(conversation_id=instance.pk).delete()
        forget_notes(f"conversation:{instance.pk}")
        transaction.on_commit(lambda: lifecycle.discard(instance.job_id))
