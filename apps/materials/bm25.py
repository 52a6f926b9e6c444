"""BM25, in two halves: the part of a score that a passage fixes, and the part a query adds.

The first is stored as one row per term. So a search reads a few rows, in any process, with no
index to load, to keep in memory or to invalidate.
"""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from apps.core.choices import Language
from apps.materials.tokenizer import keywords, language_of, terms, words_in

K1, B = 1.2, 0.75
USUAL_LENGTH = 70  # keywords in a passage; fixed, so that materials' scores compare
MAX_WORDS = 24  # of each text in a query
# The commonest words cost the most to score and tell the least, so those past this are left out.
MAX_POSTINGS = 4000
_SMALL_WORDS = 0.2  # the share of stop words below which a text may be in any language
_POSTING = struct.Struct("<qf")  # a passage's id, and the term's weight in it


class QueryWord(NamedTuple):
    """One word of a query: its term in each language, and how much it matters."""

    terms: tuple[str, ...]
    weight: float


def index_of(passages: Iterable[tuple[int, str]], lang: str) -> tuple[str, dict[str, bytes]]:
    """The text's language, if it is evident, and term → postings.

    A passage too short to show its language takes that of the one before.
    """
    postings: dict[str, bytearray] = defaultdict(bytearray)
    small_words: Counter[str] = Counter()
    length = 0
    for passage_id, text in passages:
        words = words_in(text)
        lang = language_of(words, lang)
        counts = Counter(terms(keywords(words, lang), lang))
        small_words[lang] += len(words) - counts.total()
        length += len(words)
        damping = K1 * (1 - B + B * counts.total() / USUAL_LENGTH)
        for term, count in counts.items():
            postings[term] += _POSTING.pack(passage_id, count * (K1 + 1) / (count + damping))
    evident = [code for code, count in small_words.most_common(1) if count > _SMALL_WORDS * length]
    return "".join(evident), {term: bytes(packed) for term, packed in postings.items()}


def query_of(texts: Iterable[tuple[str, float]], lang: str) -> list[QueryWord]:
    weights: dict[tuple[str, ...], float] = {}
    for text, weight in texts:
        words = words_in(text)
        words = list(dict.fromkeys(keywords(words, language_of(words, lang, margin=1))))
        if len(words) > MAX_WORDS:  # the subject tends to come first, and the question last
            words = words[: MAX_WORDS // 2] + words[-MAX_WORDS // 2 :]
        for key in zip(*(terms(words, code) for code in Language.values), strict=True):
            weights[key] = max(weight, weights.get(key, 0))
    return [QueryWord(*item) for item in weights.items()]


def scores(
    query: Iterable[QueryWord], postings: Mapping[str, bytes], total: int
) -> dict[int, float]:
    """Passage id → score, for those of the `total` passages that hold a word of the query."""
    found: dict[int, float] = defaultdict(float)
    words = []
    for wanted in query:
        packed = b"".join(postings.get(term, b"") for term in wanted.terms)
        holders = len(packed) // _POSTING.size
        rarity = math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))
        words.append((rarity * wanted.weight, packed))
    room = MAX_POSTINGS * _POSTING.size
    for importance, packed in sorted(words, reverse=True):
        room -= len(packed)
        if room < 0 and found:
            break
        for passage_id, weight in _POSTING.iter_unpack(packed):
            found[passage_id] += importance * weight
    return found
