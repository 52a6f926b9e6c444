"""Previews and imports that a request answers itself. For a heavy file it waits for a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from django.core.files.uploadedfile import UploadedFile

from apps.jobs.waiting import result_of, run_and_wait
from apps.projects.models import Project
from apps.study.cards import importing
from apps.study.cards.columns import Choice
from apps.study.cards.importing import Preview
from apps.study.cards.incoming import Imported
from apps.study.cards.workload import is_light
from apps.study.models import CardImport

_STATUSES = {"package_too_large": 413}


def import_file(project: Project, file: UploadedFile, choice: Choice) -> Imported:
    if is_light(file):
        return importing.import_cards(project, file, choice)
    with _stored(project, file) as upload:
        return Imported.from_json(result_of(importing.start(upload, choice), _STATUSES))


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
    result = run_and_wait(upload.owner, importing.PREVIEW_JOB, payload, upload.name, _STATUSES)
    return Preview.from_json(result)


@contextmanager
def _stored(project: Project, file: UploadedFile) -> Iterator[CardImport]:
    upload = importing.keep_upload(project, file)
    try:
        yield upload
    finally:
        for row in CardImport.objects.filter(pk=upload.pk):  # read anew, so that its job goes too
            row.delete()
