"""Which passages the tutor is given on a turn."""

import re
from collections.abc import Sequence

from apps.materials.citations import marked_in, without_marks
from apps.materials.models import Material, Passage
from apps.materials.search import best_passages
from apps.materials.words import folded

MOST = 6
_PAGE = re.compile(r"\b(?:pages?|paginas?|seiten?|pag\.?|p\.) ?(\d{1,5})\b")


def passages_for(
    materials: Sequence[Material], lang: str, subject: str, asked: str, answer: str
) -> list[Passage]:
    """`asked` is the tutor's last message and `answer` the learner's, empty as a cycle opens.

    The learner's words are searched alone, or a question on something new would be outweighed
    by the lesson so far.
    """
    own = Passage.objects.filter(material__in=materials).select_related("material")
    lesson = [(subject, 1), (without_marks(asked), 0.5)] if answer else [(subject, 1)]
    found = best_passages(materials, [(answer, 1)], lang, 3)
    if page := _PAGE.search(folded(answer)):
        found = [*own.filter(page=page[1])[:3], *found]
    if answer and (cited := marked_in(asked)):  # the learner is answering about these
        found += own.filter(pk__in=cited[-2:])
    found += best_passages(materials, lesson, lang, 2 if answer else 4)
    if not found and not answer:  # a topic such as "Biology" may be nowhere in its own book
        found += own[:3]
    return list(dict.fromkeys(found))[:MOST]
