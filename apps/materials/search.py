"""Finding the few passages that fit a query."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import F, QuerySet

from apps.core import database
from apps.materials import bm25
from apps.materials.models import Material, Passage, Term
from apps.projects.models import Project

_WEAKEST = 0.3  # of the best score


def searchable(project_id: int) -> list[Material]:
    """Oldest first. Also those not read yet, so that the tutor can say so when asked for one."""
    if not database.fetch(
        "SELECT 1 FROM materials_material WHERE project_id = %s LIMIT 1", project_id
    ):
        return []
    materials = Material.objects.filter(project=project_id).select_related("document")
    return list(materials.defer("document__pictures").order_by("pk"))


def passages_of(project: Project) -> QuerySet[Passage]:
    """The text of all of a project's materials."""
    passages = Passage.objects.filter(document__materials__project=project, is_replaced=False)
    return passages.annotate(material_id=F("document__materials"))  # type: ignore[no-redef]


def passages_in(materials: Sequence[Material]) -> QuerySet[Passage]:
    return Passage.objects.filter(document__in=_documents(materials), is_replaced=False)


def search(project: Project, text: str, most: int = 10) -> list[Passage]:
    materials = searchable(project.pk)
    [ranked] = rankings(materials, [bm25.query_of([(text, 1)], project.lang)], most)
    return fetch(materials, ranked)


def rankings(
    materials: Sequence[Material], queries: Sequence[list[bm25.QueryWord]], most: int
) -> list[list[int]]:
    """For each query, the ids of the passages that fit it, best first. One database query."""
    wanted = {term for query in queries for word in query for term in word.terms}
    postings: dict[str, bytes] = defaultdict(bytes)
    rows = Term.objects.filter(document__in=_documents(materials), term__in=wanted)
    for term, packed in rows.values_list("term", "postings"):
        postings[term] += packed
    total = sum(material.document.passage_count for material in materials)
    return [_best(bm25.scores(query, postings, total), most) for query in queries]


def fetch(materials: Sequence[Material], ids: Iterable[int]) -> list[Passage]:
    """In this order, each once, and only from these materials."""
    ids, by_document = list(dict.fromkeys(ids)), _documents(materials)
    rows = Passage.objects.filter(pk__in=ids, is_replaced=False).order_by()
    found = [passage for passage in rows if passage.document_id in by_document]
    for passage in found:
        passage.material = by_document[passage.document_id]
        passage.material_id = passage.material.pk
    return sorted(found, key=lambda passage: ids.index(passage.pk))


def _documents(materials: Sequence[Material]) -> dict[int, Material]:
    return {material.document_id: material for material in materials}


def _best(scores: dict[int, float], most: int) -> list[int]:
    ranked = heapq.nlargest(most, scores, key=scores.__getitem__)
    return [pk for pk in ranked if scores[pk] >= _WEAKEST * scores[ranked[0]]]
