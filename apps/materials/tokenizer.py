"""Words as the search sees them: without case, accents or endings, in three languages."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from apps.core.choices import Language
from apps.core.text import fold

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_RAISED = re.compile("[⁰¹²³⁴-⁹]+")  # or a footnote's number would become part of its word
MAX_WORD_LENGTH = 40


def words_in(text: str) -> list[str]:
    return [word[:MAX_WORD_LENGTH] for word in _WORD.findall(fold(_RAISED.sub(r" \g<0> ", text)))]


def language_of(words: list[str], usual: str, margin: int = 2) -> str:
    """The language whose small words are the commonest, if it clearly beats the usual one."""
    counts = {lang: sum(map(stop_words(lang).__contains__, words)) for lang in Language.values}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= counts[usual] + margin else usual


def terms(words: Iterable[str], lang: str) -> list[str]:
    """A stem means something only in its language, so each term names it: "es:celul"."""
    from Stemmer import Stemmer

    stemmer = Stemmer(lang, 0)  # a new one, since threads may not share it
    stems = stemmer.stemWords(words)
    if lang == Language.ES:  # the stemmer leaves "raíz" and "raíces" apart
        stems = [stem[:-1] + "c" if stem.endswith("z") else stem for stem in stems]
    return [f"{lang}:{stem}" for stem in stems]


def keywords(words: Iterable[str], lang: str) -> list[str]:
    common = stop_words(lang)
    return [word for word in words if word not in common]


@cache
def stop_words(lang: str) -> frozenset[str]:
    text = (Path(__file__).parent / "stop_words" / f"{lang}.txt").read_text(encoding="utf-8")
    return frozenset(fold(text).split())
