"""Writing a document's search index."""

from django.db import connection, transaction

from apps.jobs.run import Run
from apps.materials import bm25
from apps.materials.detection import refusing_unreadable
from apps.materials.extraction import SECONDS_A_DOCUMENT
from apps.materials.models import Document, Term
from apps.vision.sandbox import sandbox

_BATCH = 1000  # rows a transaction, so that a turn never waits long for SQLite's one writer
_FEW_PASSAGES = 100  # these take less time than a child process takes to start
# Plain SQL: building a model for each of a book's terms would hold the GIL for a second.
_UPSERT = (
    f"INSERT INTO {Term._meta.db_table} (document_id, term, postings) VALUES (%s, %s, %s) "
    "ON CONFLICT (document_id, term) DO UPDATE SET postings = excluded.postings"
)


def index(run: Run, document: Document, usual_lang: str) -> None:
    """Bring the index up to date with the passages, writing only the terms that changed."""
    if document.is_indexed:
        return
    rows = document.passages.filter(is_replaced=False).values_list("pk", "heading", "text")
    texts = [(pk, f"{heading}\n{text}") for pk, heading, text in rows]
    document.lang, postings = _build(texts, usual_lang)
    stored = dict(document.terms.values_list("term", "postings"))
    stale = [term for term in stored if term not in postings]
    new = [(document.pk, t, packed) for t, packed in postings.items() if stored.get(t) != packed]
    for start in range(0, max(len(new), len(stale)), _BATCH):
        with transaction.atomic(), connection.cursor() as cursor:
            run.hold()
            cursor.executemany(_UPSERT, new[start : start + _BATCH])
            document.terms.filter(term__in=stale[start : start + _BATCH]).delete()
    document.passage_count, document.is_indexed = len(texts), True
    with transaction.atomic():
        run.hold()
        document.save(update_fields=["lang", "passage_count", "is_indexed"])


def _build(texts: list[tuple[int, str]], lang: str) -> tuple[str, dict[str, bytes]]:
    if len(texts) <= _FEW_PASSAGES:
        return bm25.index_of(texts, lang)
    with refusing_unreadable(), sandbox(background=True) as child:
        return child.call("apps.materials.bm25:index_of", texts, lang, seconds=SECONDS_A_DOCUMENT)
