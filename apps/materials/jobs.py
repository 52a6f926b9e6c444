"""This app's jobs, and what goes with a deleted material."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from apps.jobs.kinds import job_kind
from apps.jobs.lifecycle import discard
from apps.jobs.models import Job
from apps.materials import reading, scans, syllabus
from apps.materials.models import Material

job_kind(reading.KIND, _("Reading a material"))(reading.read_material)
job_kind(scans.KIND, _("Reading a scanned page"))(scans.read_scan)
job_kind(syllabus.KIND, _("Drafting a syllabus"))(syllabus.draft)


@receiver(pre_delete, sender=Material)
def hold_job(instance: Material, **_: Any) -> None:
    """It adds passages only while it holds its row, so none arrive during the deletion."""
    Job.objects.select_for_update(no_key=True).filter(pk=instance.job_id or 0).first()


@receiver(post_delete, sender=Material)
def delete_file_and_job(instance: Material, **_: Any) -> None:
    transaction.on_commit(lambda: discard(instance.job_id))
    transaction.on_commit(lambda: instance.file.delete(save=False))
