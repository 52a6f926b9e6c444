"""Which passages the tutor is given on a turn, and what it is told about them."""

from collections.abc import Sequence

from apps.materials.bm25 import query_of
from apps.materials.citations import marked_in, without_marks
from apps.materials.models import Kind, Material, Passage
from apps.materials.readers.pages import PICTURE_MARK
from apps.materials.references import Reference, reference_in
from apps.materials.search import fetch, passages_in, rankings

MAX_PASSAGES_PER_TURN = 6
MAX_PASSAGES_OF_NAMED = 10  # of a material, or of pages, that the learner asks for as a whole
UNREAD = "Not read, or not yet: do not guess what it shows. Tell the learner to see Materials."
PICTURES = "Its pictures have not been read. Do not guess what they show."
FORMULAS = "Its formulas are unreliable: fractions, roots or exponents may be wrong or missing."
PICTURE_LEFT_OUT = "A picture is left out where it says 🖼."


def passages_for(
    materials: Sequence[Material],
    lang: str,
    subject: str,
    asked: str,
    answer: str,
    search: str = "",
) -> list[Passage]:
    """`asked` is the tutor's last message and `answer` the learner's, empty as a cycle opens.

    `search` is the evaluator's terms. The learner's words are searched apart from the lesson, or a
    question on something new would be outweighed by it. A page that was asked for and has no text
    comes as an unsaved, empty passage.
    """
    lesson = [(subject, 1), (without_marks(asked), 0.5)] if answer else [(subject, 1)]
    reference = reference_in(materials, answer, search)
    texts = [(search, 1), (answer, 0.5 if search else 1)]
    for_answer, for_lesson = rankings(materials, [query_of(texts, lang), query_of(lesson, lang)], 4)
    if not answer and not search:  # a topic such as "Biology" may be nowhere in its own book
        first = passages_in(materials).values_list("pk", flat=True)[:3]
        return fetch(materials, for_lesson or first)
    cited = marked_in(asked)[-2:]  # the learner is answering about these
    found = fetch(materials, [*for_answer[:3], *cited, *for_lesson[:2]])
    if reference.pages:
        in_use = [passage.material for passage in found if passage.pk in (cited or for_lesson[:1])]
        named = _on_pages(reference, in_use)
    else:
        named = _of_materials(reference, lang)
    given = {passage.pk for passage in named}
    room = max(2, MAX_PASSAGES_PER_TURN - len(named))
    return [*named, *[passage for passage in found if passage.pk not in given][:room]]


def as_prompt_data(passages: Sequence[Passage]) -> list[dict[str, object]]:
    rows = []
    for passage in passages:
        row: dict[str, object] = {"mark": f"[cite:{passage.pk}]"} if passage.pk else {}
        row |= {"material": passage.material.title, "page": passage.page, "text": passage.text}
        rows.append(row | {"warning": warning} if (warning := _warning(passage)) else row)
    return rows


def catalogue(materials: Sequence[Material]) -> list[dict[str, object]]:
    """For the evaluator, so that it can put a title to "the photo I just added". Newest first."""
    return [
        {"title": material.title, "kind": Kind(material.document.kind).name.lower()}
        | ({"language": material.lang} if material.lang else {})
        for material in reversed(materials)
    ]


def _warning(passage: Passage) -> str:
    document = passage.material.document
    if not passage.pk:
        is_blank = document.reader_version and passage.page not in document.pages_without_text
        return "It has no text." if is_blank else UNREAD
    if passage.by_model:
        return ""
    warnings = [
        (passage.page in document.pages_without_text, PICTURES),
        (passage.page in document.unreliable_pages or document.is_outdated, FORMULAS),
        (PICTURE_MARK in passage.text, PICTURE_LEFT_OUT),
    ]
    return " ".join(text for applies, text in warnings if applies)


def _on_pages(reference: Reference, in_use: Sequence[Material]) -> list[Passage]:
    """Of several materials that may be meant, the one in use is preferred, then the newest."""
    first = reference.pages[0]
    fitting = [m for m in reference.materials if not 0 < m.document.page_count < first]
    if not fitting:
        return []
    material = next((each for each in fitting if each in in_use), fitting[0])
    found = list(material.passages.filter(page__in=reference.pages)[:MAX_PASSAGES_OF_NAMED])
    for passage in found:
        passage.material = material
    return found or [_empty(material, first)]


def _of_materials(reference: Reference, lang: str) -> list[Passage]:
    """Of a long material, what fits the other terms; without a match, passages from all over it."""
    found, materials = [], reference.materials[:2]
    for material in materials:
        ids: list[int] = []
        if material.document.passage_count > MAX_PASSAGES_OF_NAMED:
            [ids] = rankings([material], [query_of([(reference.about, 1)], lang)], 3)
        if not ids:
            ids = list(material.passages.values_list("pk", flat=True))
            ids = _spread(ids, MAX_PASSAGES_OF_NAMED // len(materials))
        found += fetch([material], ids) or [_empty(material, 1)]
    return found


def _spread(ids: list[int], most: int) -> list[int]:
    return ids if len(ids) <= most else [ids[step * len(ids) // most] for step in range(most)]


def _empty(material: Material, page: int) -> Passage:
    passage = Passage(page=page)
    passage.material = material
    return passage
