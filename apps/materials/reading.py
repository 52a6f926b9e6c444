"""The job that turns a material into passages: its own text first, then its scanned pages."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.generations.actions import meter_job
from apps.jobs.models import Status
from apps.jobs.run import Run
from apps.materials import scans, search
from apps.materials.models import Material, Passage
from apps.materials.splitting import Piece, pieces_of_page, pieces_of_pdf_page, pieces_of_text
from apps.vision.pdf import open_pdf

KIND = "materials.read"
MAX_PASSAGES = 30_000
MAX_SCANS_UNASKED = 100  # a longer scan costs enough that the learner sees an estimate first
_BATCH = 200


def read_material(run: Run) -> dict[str, Any]:
    material = scans.material_of(run)
    if not material.page_count:
        _read_text(run, material)
    if material.pages_without_text:
        _read_scans(run, material)
    _index(material)
    names = ("page_count", "passage_count", "pages_without_text", "problem")
    return {"material_id": material.pk} | {name: getattr(material, name) for name in names}


def _read_text(run: Run, material: Material) -> None:
    found = islice(_pieces(run, material), MAX_PASSAGES + 1)
    pieces = list(found)
    if len(pieces) > MAX_PASSAGES:
        detail = _("This file has too much text: the limit is 30,000 passages. Add it in parts.")
        raise TooLarge("too_large", detail)
    material.passages.all().delete()  # those of an attempt that was interrupted
    for start in range(0, len(pieces), _BATCH):
        with transaction.atomic():
            run.progress(1, 2)
            _store(material, pieces[start : start + _BATCH])
    material.page_count = material.page_count or (pieces[-1].page if pieces else 1)
    with transaction.atomic():
        run.progress(1, 2)
        material.save(update_fields=["page_count", "pages_without_text"])
    _index(material)  # the tutor need not wait for the scanned pages


def _pieces(run: Run, material: Material) -> Iterator[Piece]:
    """On the way, it notes the pages that have no text."""
    if material.kind == Material.Kind.PHOTO:
        material.pages_without_text = [1]
        return
    with material.open() as file:
        if material.kind != Material.Kind.PDF:
            yield from pieces_of_text(io.TextIOWrapper(file, "utf-8-sig").read())
            return
        with open_pdf(file) as pdf:
            material.page_count = pdf.page_count
            for number in range(1, pdf.page_count + 1):
                if number % 20 == 0:
                    run.progress(number, 2 * pdf.page_count)
                page = pdf.text(number)
                if page.is_scan:
                    material.pages_without_text.append(number)
                yield from pieces_of_pdf_page(number, page.text)


def _read_scans(run: Run, material: Material) -> None:
    """If no model can be asked, the material stays useful, and says why pages are missing."""
    pages = material.pages_without_text
    try:
        routes = scans.readers_for(run.user)
        if len(pages) > MAX_SCANS_UNASKED and not run.payload.get("every_page"):
            return
        meter_job(run, routes)
    except AppError as error:
        material.problem = error.detail
        material.save(update_fields=["problem"])
        return
    parts = run.gather(scans.KIND, ({"material_id": material.pk, "page": page} for page in pages))
    failed = [part for part in parts if part.status != Status.COMPLETED]
    material.pages_without_text = [part.payload["page"] for part in failed]
    material.problem = failed[0].error if failed else ""
    pieces = [
        piece
        for part in parts
        if part.status == Status.COMPLETED and part.result and part.payload["page"] in pages
        for piece in pieces_of_page(part.payload["page"], part.result["text"])
    ]
    with transaction.atomic():
        run.progress(1, 1)
        _store(material, pieces)
        material.save(update_fields=["pages_without_text", "problem"])


def _store(material: Material, pieces: Iterable[Piece]) -> None:
    Passage.objects.bulk_create(Passage(material=material, **piece._asdict()) for piece in pieces)


def _index(material: Material) -> None:
    if material.passages.count() != material.passage_count:
        search.index(material)
