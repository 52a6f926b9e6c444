"""Importing a table or an Anki package: previewing it, doing it now, or doing it in a job."""

import io
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, astuple, dataclass, field, replace
from datetime import timedelta
from typing import IO, TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import MB, too_large
from apps.core.quoting import storable
from apps.jobs import lifecycle
from apps.jobs.models import OPEN, Job
from apps.jobs.run import Run
from apps.projects.models import Project
from apps.study.cards import media
from apps.study.cards.columns import Choice, Column
from apps.study.cards.draft import Draft
from apps.study.cards.incoming import Entry, Imported, Problem, no_cards
from apps.study.cards.merge import batches, merge
from apps.study.cards.table import MAX_TABLE_BYTES, check_readable, read_cards, read_table
from apps.study.models import CardImport

if TYPE_CHECKING:
    from apps.study.anki.package import Package

Progress = Callable[[float, float], None]

JOB, PREVIEW_JOB = "study.cards.import", "study.cards.preview"
MAX_PACKAGE_BYTES = 500 * MB
MAX_AWAITED_BYTES = 5 * MB  # for a larger package, the API answers with its job
KEEP_UPLOADS = timedelta(days=1)
_PREVIEWED = 5
_PACKAGE_BATCH = 250  # cards, which bring about ten reviews each
# Jobs take turns, a batch each. Side by side they would be no faster, and would keep lessons
# waiting for the interpreter and for SQLite's write lock.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Preview:
    total: int
    cards: list[Entry]
    row_problems: list[Problem]
    columns: list[Column] = field(default_factory=list)
    header: bool = False
    notices: list[str] = field(default_factory=list)
    missing_media: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        cards = [(astuple(each.draft), each.subtopic) for each in self.cards]
        return vars(self) | {"cards": cards}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Preview":
        cards = [
            Entry(Draft(front, back, extra, tuple(tags)), subtopic)
            for (front, back, extra, tags), subtopic in data["cards"]
        ]
        problems = [Problem(*each) for each in data["row_problems"]]
        columns = [Column(*each) for each in data["columns"]]
        return replace(cls(**data), cards=cards, row_problems=problems, columns=columns)


def is_package(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(4) == b"PK\x03\x04"


def preview(project: Project, file: IO[bytes], choice: Choice) -> Preview:
    """Stores nothing. Of a package, only the first cards are read."""
    if is_package(file):
        with _opened(project, file) as package:
            first = package.entries(package.card_ids[:_PREVIEWED])
            return Preview(len(package.card_ids), first, package.problems)
    table = read_table(table_bytes(file), choice)
    return Preview(
        len(table.entries),
        table.entries[:_PREVIEWED],
        table.problems,
        table.layout.columns,
        table.layout.header is not None,
        table.notices,
        sorted(table.missing_media),
    )


def import_cards(
    project: Project,
    file: IO[bytes],
    choice: Choice | None = None,
    progress: Progress = lambda done, total: None,
) -> Imported:
    """Cards are stored in batches. If it stops halfway, importing again adds the rest."""
    if is_package(file):
        with _opened(project, file) as package:
            return _import_package(project, package, progress)
    table = read_cards(table_bytes(file), choice)
    result = Imported(
        row_problems=table.problems,
        missing_media=sorted(table.missing_media),
        notices=table.notices,
    )
    for batch in batches(table.entries, 1000):
        progress(result.added + result.duplicates, len(table.entries))
        merge(project, batch, result)
    return result


def _opened(project: Project, file: IO[bytes]) -> AbstractContextManager["Package"]:
    from apps.study.anki.package import open_package

    return open_package(file, ZoneInfo(project.owner.timezone))


def table_bytes(file: IO[bytes]) -> bytes:
    if file.seek(0, io.SEEK_END) > MAX_TABLE_BYTES:
        raise too_large(MAX_TABLE_BYTES)
    file.seek(0)
    return file.read()


def _import_package(project: Project, package: "Package", progress: Progress) -> Imported:
    result, library = Imported(row_problems=package.problems), media.Library(project)
    stored: dict[str, str] = {}  # the name in the package, and here
    try:
        for number, ids in enumerate(batches(package.card_ids, _PACKAGE_BATCH)):
            progress(number * _PACKAGE_BATCH, len(package.card_ids))
            entries = package.entries(ids)
            for name in sorted({name for each in entries for name in each.draft.media}):
                if name not in stored:
                    content = package.media(name)
                    stored[name] = library.add(name, content) if content else name
                    result.missing_media += [] if content else [name]
            library.save()
            entries = [each._replace(draft=media.renamed(each.draft, stored)) for each in entries]
            merge(project, entries, result)
    finally:
        library.save()
        media.delete_unused(project.pk, library.names)  # not those of an import beside this one
    if not result.added + result.updated + result.duplicates:
        raise no_cards(_("This package has no cards that can be imported."), package.problems)
    result.notices += package.notices()
    return result


def keep_upload(project: Project, file: UploadedFile) -> CardImport:
    """A table that cannot be read at all is refused here, before it is stored."""
    if not is_package(file):
        check_readable(table_bytes(file))
    name = storable(file.name or "")[:255]
    return CardImport.objects.create(owner=project.owner, project=project, name=name, file=file)


@transaction.atomic
def start(upload: CardImport, choice: Choice) -> Job:
    """A second click gets the same job."""
    upload = CardImport.objects.select_for_update().get(pk=upload.pk)
    if upload.job is None:
        payload = {"project": upload.project_id, "upload": upload.pk, "choice": asdict(choice)}
        url = upload.get_absolute_url()
        upload.job = lifecycle.submit(upload.owner, JOB, payload, url=url, subject=upload.name)
        upload.save(update_fields=["job"])
    return upload.job


def import_upload(run: Run) -> dict[str, Any]:
    upload = _upload_of(run)

    def give_way(done: float, total: float) -> None:
        _one_at_a_time.release()
        try:
            run.progress(done, total)
        finally:
            _one_at_a_time.acquire()

    with _one_at_a_time, upload.file.open("rb") as file:
        result = import_cards(upload.project, file, Choice(**run.payload["choice"]), give_way)
    run.missing_parts = len(result.row_problems) + len(result.missing_media)
    return result.as_json()


def preview_upload(run: Run) -> dict[str, Any]:
    upload = _upload_of(run)
    with _one_at_a_time, upload.file.open("rb") as file:
        return preview(upload.project, file, Choice(**run.payload["choice"])).as_json()


def _upload_of(run: Run) -> CardImport:
    if upload := CardImport.objects.exclude(file="").filter(pk=run.payload["upload"]).first():
        return upload
    raise upload_gone()


def upload_gone() -> AppError:
    detail = _("The file is no longer here. Import it again: no card is added twice.")
    return AppError("nothing_to_retry", detail, status=409)


def delete_file_of(job: Job) -> None:
    for upload in CardImport.objects.filter(job=job):
        upload.file.delete(save=False)
        CardImport.objects.filter(pk=upload.pk).update(file="")


def delete_old_uploads() -> None:
    """A finished import keeps its row, without the file, for as long as its job is listed."""
    old = CardImport.objects.filter(created_at__lt=timezone.now() - KEEP_UPLOADS)
    old.filter(job=None).delete()
    for job in Job.objects.filter(pk__in=old.exclude(file="").values("job")).exclude(
        status__in=OPEN
    ):
        delete_file_of(job)
