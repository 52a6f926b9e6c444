"""Which passages the tutor is given on a turn."""

import re
from collections.abc import Sequence

from apps.core.text import fold
from apps.materials.bm25 import query_of
from apps.materials.citations import marked_in, without_marks
from apps.materials.models import Material, Passage
from apps.materials.search import fetch, rankings

MAX_PASSAGES_PER_TURN = 6
_PAGE = re.compile(r"(?<![\w'’.])(?:pages?|paginas?|seiten?|pag\.?|[ps]\.) ?(\d{1,5})\b")


def passages_for(
    materials: Sequence[Material],
    lang: str,
    subject: str,
    asked: str,
    answer: str,
    search: str = "",
) -> list[Passage]:
    """`asked` is the tutor's last message and `answer` the learner's, empty as a cycle opens.

    The learner's words are searched alone, or a question on something new would be outweighed
    by the lesson so far.
    """
    lesson = [(subject, 1), (without_marks(asked), 0.5)] if answer else [(subject, 1)]
    queries = [query_of([(answer, 1), (search, 1)], lang), query_of(lesson, lang)]
    for_answer, for_lesson = rankings(materials, queries, 4)
    if not answer:  # a topic such as "Biology" may be nowhere in its own book
        return fetch(materials, for_lesson or _first(materials))
    cited = marked_in(asked)[-2:]  # the learner is answering about these
    on_page = _on_named_page(materials, fold(f"{answer} {search}"), cited or for_lesson[:1])
    return fetch(materials, [*on_page, *for_answer[:3], *cited, *for_lesson[:2]])[
        :MAX_PASSAGES_PER_TURN
    ]


def as_prompt_data(passages: Sequence[Passage]) -> list[dict[str, object]]:
    return [
        {"mark": f"[cite:{p.pk}]", "material": p.material.title, "page": p.page, "text": p.text}
        for p in passages
    ]


def _on_named_page(materials: Sequence[Material], answer: str, in_use: Sequence[int]) -> list[int]:
    """Of several books, the page is in the one that is named, or else in the one in use."""
    if not (page := _PAGE.search(answer)):
        return []
    passages = Passage.objects.filter(material__in=materials)
    named = {material.pk for material in materials if fold(material.title) in answer}
    usual = set(passages.filter(pk__in=in_use).values_list("material", flat=True))
    found = passages.filter(page=int(page[1])).values_list("pk", "material")
    ranked = sorted(found, key=lambda row: (row[1] not in named, row[1] not in usual))
    return [pk for pk, _material in ranked[:3]]


def _first(materials: Sequence[Material]) -> list[int]:
    passages = Passage.objects.filter(material__in=materials)
    return list(passages.values_list("pk", flat=True)[:3])
