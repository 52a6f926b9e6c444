"""The job that turns a material into passages: its own text first, then what needs a model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core import disk
from apps.core.errors import AppError
from apps.generations.actions import meter_job
from apps.jobs.models import OPEN, Job, Status
from apps.jobs.run import Run
from apps.materials import scans
from apps.materials.extraction import read_pages
from apps.materials.indexing import index
from apps.materials.models import READER_VERSION, VISUAL_KINDS, Document, Material, Passage
from apps.materials.sharing import make_private
from apps.materials.splitting import Piece, pieces_of_page

KIND = "materials.read"
MAX_SCANS_UNASKED = 100  # more pages cost enough that the learner sees an estimate first
WAIT_SECONDS = 15  # at most: the job that is waited for wakes the others as it ends
_BATCH = 200  # passages a transaction
Pages = Mapping[int, Sequence[Piece]]


def read_material(run: Run) -> dict[str, Any]:
    material = scans.material_of(run)
    document, problem = material.document, ""
    has_pages = run.payload.get("pages") or document.pages_for_model
    if document.is_outdated or has_pages or not document.is_indexed:
        document = _claim(run, document.pk)
        if document.is_outdated:
            _read_text(run, document)
        index(run, document, material.project.lang)  # the tutor need not wait for the model
        document, problem = _read_with_model(run, document)
        index(run, document, material.project.lang)
    Material.objects.filter(pk=material.pk).update(problem=problem)
    names = ("page_count", "passage_count", "pages_without_text", "unreliable_pages")
    outcome = {name: getattr(document, name) for name in names}
    return {"material_id": material.pk, "problem": problem, **outcome}


def _claim(run: Run, document_id: int) -> Document:
    """One job at a time reads a document. The others wait, and then find little left to do."""
    with transaction.atomic():
        run.hold()
        document = Document.objects.select_for_update(no_key=True).get(pk=document_id)
        rivals = Job.objects.filter(pk=document.job_id or 0, status__in=OPEN)
        if not rivals.exclude(pk=run.job.pk).exists():
            document.job = run.job
            document.save(update_fields=["job"])
            return document
    run.postpone(WAIT_SECONDS)


def _read_text(run: Run, document: Document) -> None:
    with document.open() as file:
        pages = read_pages(file, document.kind, lambda done, total: run.progress(done, 2 * total))
    seen = set(document.passages.filter(by_model=True).values_list("page", flat=True))
    unseen = [page for page in pages if page.number not in seen]
    texts = unseen if document.kind in VISUAL_KINDS else pages
    for batch in _batches({page.number: page.pieces for page in texts}):
        with transaction.atomic():
            run.progress(1, 2)
            _replace(document, batch, by_model=False)
    document.reader_version = READER_VERSION
    document.page_count = pages[-1].number if pages else 1
    document.pages_without_text = [page.number for page in unseen if page.mostly_pictures]
    document.unreliable_pages = [page.number for page in unseen if page.unreliable]
    document.pictures = {str(page.number): page.pictures for page in pages if page.pictures}
    with transaction.atomic():
        run.progress(1, 2)
        document.save()


def _read_with_model(run: Run, document: Document) -> tuple[Document, str]:
    """Returns the material's document, which may be a new one, and why some pages were not read."""
    pages = run.payload.get("pages") or document.pages_for_model
    if not pages:
        return document, ""
    try:
        routes = scans.readers_for(run.user)
        if not (pages := _affordable(run, document, pages)):
            return document, ""
        meter_job(run, routes)
    except AppError as error:
        run.missing_parts = len(pages)
        return document, error.detail
    material_id = run.payload["material_id"]
    parts = run.gather(scans.KIND, ({"material_id": material_id, "page": page} for page in pages))
    texts = {
        part.payload["page"]: list(pieces_of_page(part.payload["page"], part.result["text"]))
        for part in parts
        if part.status == Status.COMPLETED and part.result
    }
    if any(part.result and part.result.get("on_own_key") for part in parts):
        with transaction.atomic():
            run.hold()
            document = make_private(document, run.user)
    for batch in _batches(texts):
        _store_transcribed(run, document, batch)
    failed = [part for part in parts if part.status != Status.COMPLETED]
    problem = (failed[0].error or _("It was cancelled before it ran.")) if failed else ""
    return document, problem


def _affordable(run: Run, document: Document, pages: list[int]) -> list[int]:
    """All of them, or only those without text, or none: what may be read without asking."""
    limit = max(MAX_SCANS_UNASKED, run.payload.get("agreed", 0))
    if len(pages) <= limit or run.job.parts.exists():
        return pages
    return document.pages_without_text if len(document.pages_without_text) <= limit else []


@transaction.atomic
def _store_transcribed(run: Run, document: Document, texts: Pages) -> None:
    run.hold()
    _replace(document, {page: pieces for page, pieces in texts.items() if pieces}, by_model=True)
    document.pages_without_text = [p for p in document.pages_without_text if p not in texts]
    if document.kind in VISUAL_KINDS:
        document.unreliable_pages = [p for p in document.unreliable_pages if not texts.get(p)]
    document.save(update_fields=["pages_without_text", "unreliable_pages"])


def _batches(pages: Pages) -> Iterator[Pages]:
    batch: dict[int, Sequence[Piece]] = {}
    size = 0
    for page, pieces in pages.items():
        batch[page] = pieces
        if (size := size + len(pieces) + 1) >= _BATCH:
            yield batch
            batch, size = {}, 0
    yield batch


def _replace(document: Document, pages: Pages, by_model: bool) -> None:
    """A page whose text is unchanged keeps its passages. Others' old ones stay, for citations."""
    disk.require_space()
    old = document.passages.filter(page__in=pages, is_replaced=False)
    if document.kind not in VISUAL_KINDS:  # the model saw only its pictures, not its text
        old = old.filter(by_model=by_model)
    had = defaultdict(list)
    for page, text in old.values_list("page", "text"):
        had[page].append(text)
    changed = [page for page, pieces in pages.items() if had[page] != [p.text for p in pieces]]
    if changed:
        old.filter(page__in=changed).update(is_replaced=True)
        Passage.objects.bulk_create(
            Passage(document=document, by_model=by_model, **piece._asdict())
            for page in changed
            for piece in pages[page]
        )
        document.is_indexed = False
        document.save(update_fields=["is_indexed"])
