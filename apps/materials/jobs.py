"""This app's jobs, and what goes with a deleted material."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from apps.jobs.kinds import job_kind
from apps.jobs.lifecycle import discard
from apps.jobs.models import Job, Status
from apps.jobs.queue import enqueue
from apps.jobs.signals import job_ended
from apps.materials import reading, scans, syllabus
from apps.materials.models import Document, Material

job_kind(reading.KIND, _("Reading a material"))(reading.read_material)
job_kind(scans.KIND, _("Reading a scanned page"))(scans.read_scan)
job_kind(syllabus.KIND, _("Drafting a syllabus"))(syllabus.draft)


@receiver(job_ended)
def wake_those_waiting(job: Job, **_: Any) -> None:
    """Other readings of the same document, and syllabus drafts from it."""
    if job.kind != reading.KIND:
        return
    users = Material.objects.filter(Q(document__job=job) | Q(job=job))
    waiting = Job.objects.filter(
        Q(pk__in=users.values("job")) | Q(kind=syllabus.KIND, owner__in=users.values("owner")),
        status=Status.PENDING,
        not_before__isnull=False,
        stalled_since=None,
    )
    transaction.on_commit(lambda: _wake(list(waiting.values_list("pk", flat=True))), robust=True)


def _wake(job_ids: list[int]) -> None:
    Job.objects.filter(pk__in=job_ids).update(not_before=None)
    for job_id in job_ids:
        enqueue(job_id)


@receiver(pre_delete, sender=Material)
def lock_job_and_document(instance: Material, **_: Any) -> None:
    """So no passage arrives during the deletion, and of two last users one sees that they are."""
    Job.objects.select_for_update(no_key=True).filter(pk=instance.job_id or 0).exists()
    Document.objects.select_for_update(no_key=True).filter(pk=instance.document_id).exists()


@receiver(post_delete, sender=Material)
def delete_job_and_unused_document(instance: Material, **_: Any) -> None:
    transaction.on_commit(lambda: discard(instance.job_id))
    Document.objects.filter(pk=instance.document_id, materials=None).delete()


@receiver(post_delete, sender=Document)
def delete_file(instance: Document, **_: Any) -> None:
    copies = Document.objects.filter(digest=instance.digest, file=instance.file.name)

    def delete_unless_shared() -> None:
        if not copies.exists():
            instance.file.delete(save=False)

    transaction.on_commit(delete_unless_shared)
