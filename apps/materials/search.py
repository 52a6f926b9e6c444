"""Indexing a material's passages, and finding the few that fit."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from django.db.models import QuerySet

from apps.materials import bm25
from apps.materials.models import Material, Passage, Term
from apps.projects.models import Project

_BATCH = 1000  # rows a transaction, so that a turn never waits long for SQLite's one writer
_WEAKEST = 0.3  # of the best score


def index(material: Material) -> None:
    """Make the passages searchable. Passages are only ever added, so no term needs deleting."""
    rows = list(material.passages.values_list("pk", "heading", "text"))
    texts = ((pk, f"{heading}\n{text}") for pk, heading, text in rows)
    postings = iter(bm25.postings_of(texts, material.project.lang).items())
    while batch := list(islice(postings, _BATCH)):
        Term.objects.bulk_create(
            [Term(material=material, term=term, postings=bytes(packed)) for term, packed in batch],
            update_conflicts=True,
            unique_fields=["material", "term"],
            update_fields=["postings"],
        )
    material.passage_count = len(rows)
    Material.objects.filter(pk=material.pk).update(passage_count=len(rows))


def searchable(project_id: int) -> list[Material]:
    materials = Material.objects.filter(project=project_id, passage_count__gt=0)
    return list(materials.only("title", "passage_count").order_by("pk"))


def passages_of(project: Project) -> QuerySet[Passage]:
    """The text of all of a project's materials."""
    return Passage.objects.filter(material__project=project)


def search(project: Project, text: str, most: int = 10) -> list[Passage]:
    materials = searchable(project.pk)
    [ranked] = rankings(materials, [bm25.query_of([(text, 1)], project.lang)], most)
    return fetch(materials, ranked)


def rankings(
    materials: Sequence[Material], queries: Sequence[list[bm25.Wanted]], most: int
) -> list[list[int]]:
    """For each query, the ids of the passages that fit it, best first. One database query."""
    wanted = {term for query in queries for word in query for term in word.terms}
    postings: dict[str, bytes] = defaultdict(bytes)
    rows = Term.objects.filter(material__in=materials, term__in=wanted)
    for term, packed in rows.values_list("term", "postings"):
        postings[term] += packed
    total = sum(material.passage_count for material in materials)
    return [_best(bm25.scores(query, postings, total), most) for query in queries]


def fetch(materials: Sequence[Material], ids: Iterable[int]) -> list[Passage]:
    """In this order, each once, and only from these materials."""
    ids, by_id = list(dict.fromkeys(ids)), {material.pk: material for material in materials}
    rows = Passage.objects.filter(pk__in=ids).order_by()
    found = [passage for passage in rows if passage.material_id in by_id]
    for passage in found:
        passage.material = by_id[passage.material_id]
    return sorted(found, key=lambda passage: ids.index(passage.pk))


def _best(scores: dict[int, float], most: int) -> list[int]:
    ranked = heapq.nlargest(most, scores, key=scores.__getitem__)
    return [pk for pk in ranked if scores[pk] >= _WEAKEST * scores[ranked[0]]]
