"""Which passages the tutor is given on a turn."""

import re
from collections.abc import Sequence

from apps.materials.bm25 import query_of
from apps.materials.citations import marked_in, without_marks
from apps.materials.models import Material, Passage
from apps.materials.search import fetch, rankings
from apps.materials.words import folded

MOST = 6
_PAGE = re.compile(r"(?<![\w'’.])(?:pages?|paginas?|seiten?|pag\.?|[ps]\.) ?(\d{1,5})\b")


def passages_for(
    materials: Sequence[Material], lang: str, subject: str, asked: str, answer: str
) -> list[Passage]:
    """`asked` is the tutor's last message and `answer` the learner's, empty as a cycle opens.

    The learner's words are searched alone, or a question on something new would be outweighed
    by the lesson so far.
    """
    lesson = [(subject, 1), (without_marks(asked), 0.5)] if answer else [(subject, 1)]
    queries = [query_of([(answer, 1)], lang), query_of(lesson, lang)]
    for_answer, for_lesson = rankings(materials, queries, 4)
    if not answer:  # a topic such as "Biology" may be nowhere in its own book
        return fetch(materials, for_lesson or _first(materials))
    page = _PAGE.search(folded(answer))
    on_page = _first(materials, page=int(page[1])) if page else []
    cited = marked_in(asked)[-2:]  # the learner is answering about these
    return fetch(materials, [*on_page, *for_answer[:3], *cited, *for_lesson[:2]])[:MOST]


def _first(materials: Sequence[Material], **where: int) -> list[int]:
    passages = Passage.objects.filter(material__in=materials, **where)
    return list(passages.values_list("pk", flat=True)[:3])
