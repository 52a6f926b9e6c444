"""Previews and imports that a request answers itself. For a heavy file it waits for a worker."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import connection
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.jobs import lifecycle
from apps.jobs.models import Job, Status
from apps.projects.models import Project
from apps.study.cards import importing
from apps.study.cards.columns import Choice
from apps.study.cards.importing import Preview
from apps.study.cards.incoming import Imported
from apps.study.cards.workload import is_light
from apps.study.models import CardImport

POLL, MAX_QUEUED = 0.2, 120  # seconds
_STATUS = {"package_too_large": 413, "account_inactive": 403, "disk_full": 507, "server_error": 500}


def import_file(project: Project, file: UploadedFile, choice: Choice) -> Imported:
    if is_light(file):
        return importing.import_cards(project, file, choice)
    with _stored(project, file) as upload:
        return Imported.from_json(_result_of(importing.start(upload, choice)))


def preview_file(project: Project, file: UploadedFile, choice: Choice) -> Preview:
    if is_light(file):
        return importing.preview(project, file, choice)
    with _stored(project, file) as upload:
        return _preview_in_job(upload, choice)


def preview_upload(upload: CardImport, choice: Choice) -> Preview:
    with upload.file.open("rb") as file:
        if is_light(file):
            return importing.preview(upload.project, file, choice)
    return _preview_in_job(upload, choice)


def _preview_in_job(upload: CardImport, choice: Choice) -> Preview:
    payload = {"upload": upload.pk, "choice": asdict(choice)}
    job = lifecycle.submit(upload.owner, importing.PREVIEW_JOB, payload, subject=upload.name)
    try:
        return Preview.from_json(_result_of(job))
    finally:
        lifecycle.discard(job.pk)


@contextmanager
def _stored(project: Project, file: UploadedFile) -> Iterator[CardImport]:
    upload = importing.keep_upload(project, file)
    try:
        yield upload
    finally:
        for row in CardImport.objects.filter(pk=upload.pk):  # read anew, so that its job goes too
            row.delete()


def _result_of(job: Job) -> Any:
    """Raises what the job failed with."""
    rows, deadline = Job.objects.filter(pk=job.pk), time.monotonic() + MAX_QUEUED
    while (latest := rows.first()) and latest.is_open:
        if latest.status == Status.RUNNING:
            deadline = time.monotonic() + MAX_QUEUED
        elif time.monotonic() > deadline:
            detail = _("The server is too busy for a file this large. Try again in a few minutes.")
            raise AppError("busy", detail, status=503)
        connection.close_if_unusable_or_obsolete()  # gives it back to PostgreSQL's pool
        time.sleep(POLL)
    if latest is None or latest.status == Status.CANCELLED:
        raise Conflict("cancelled", _("This import was cancelled."))
    if latest.status == Status.FAILED:
        raise AppError(latest.error_code, latest.error, status=_STATUS.get(latest.error_code))
    return latest.result
