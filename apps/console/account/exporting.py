"""The job that exports a user's data, and the day for which its zip is kept."""

from datetime import timedelta
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import FileResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.console.account.archive import write_archive
from apps.console.models import Export
from apps.core import disk
from apps.core.errors import AppError
from apps.jobs.kinds import job_kind
from apps.jobs.lifecycle import submit, under_way
from apps.jobs.models import Job
from apps.jobs.run import Run
from apps.jobs.signals import housekeeping

KIND = "ops.export"
KEPT_FOR = timedelta(days=1)


def last_job(user: User) -> Job | None:
    return Job.objects.of(user).filter(kind=KIND).order_by("-pk").first()


@transaction.atomic
def start_export(user: User) -> Job:
    """One at a time: asking again while it runs gives the same job."""
    disk.require_space()
    return under_way(user, KIND, {}) or submit(user, KIND, {}, url=reverse("console:data"))


@job_kind(KIND, _("Exporting your data"))
def export_data(run: Run) -> dict[str, Any]:
    with disk.temporary_file() as file:
        write_archive(run.user, file, run.progress)
        export = Export(owner=run.user, size=file.tell())
        export.file.save("export.zip", File(file), save=False)

    def replace_the_last() -> None:
        Export.objects.of(run.user).delete()
        export.save()

    try:
        run.store("export", replace_the_last)
    finally:
        if export.pk is None:  # cancelled meanwhile, or an earlier attempt had stored one
            export.file.delete(save=False)
    return {"url": reverse("console:api_export"), "size": export.size}


def ready_export(user: User) -> Export | None:
    return Export.objects.of(user).exclude(pk__in=_expired()).first()


def download(user: User) -> FileResponse:
    export = ready_export(user)
    if export is None or not export.file.storage.exists(export.file.name or ""):
        detail = _("There is no export to download. Each is kept for a day; start a new one.")
        raise AppError("not_found", str(detail), status=404)
    name = f"peldano-{timezone.localdate(export.created_at)}.zip"
    headers = {"Cache-Control": "no-store"}
    return FileResponse(export.file.open("rb"), as_attachment=True, filename=name, headers=headers)


@receiver(housekeeping)
def delete_old_exports(**kwargs: Any) -> None:
    _expired().delete()


def _expired() -> QuerySet[Export]:
    return Export.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
