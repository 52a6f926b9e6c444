"""Stored files go with their rows, and an upload goes once it is imported."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from apps.jobs import lifecycle, signals
from apps.jobs.models import Job, Status
from apps.study.cards import importing, media
from apps.study.models import CardImport, CardMedia


@receiver(post_delete, sender=CardMedia)
def delete_media_file(instance: CardMedia, **_: Any) -> None:
    transaction.on_commit(lambda: media.delete_files([instance.file.name or ""]))


@receiver(post_delete, sender=CardImport)
def delete_upload_and_job(instance: CardImport, **_: Any) -> None:
    transaction.on_commit(lambda: lifecycle.discard(instance.job_id))
    transaction.on_commit(lambda: instance.file.delete(save=False))


@receiver(signals.job_ended)
def delete_imported_file(job: Job, **_: Any) -> None:
    if job.kind == importing.JOB and job.status == Status.COMPLETED:
        transaction.on_commit(lambda: importing.delete_file_of(job), robust=True)


@receiver(signals.job_restarting)
def refuse_without_file(job: Job, **_: Any) -> None:
    if job.kind == importing.JOB and not CardImport.objects.filter(job=job, file__gt="").exists():
        raise importing.upload_gone()


@receiver(signals.housekeeping)
def delete_old_uploads(**_: Any) -> None:
    importing.delete_old_uploads()
